package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gavel/gavel/cmd/internal/report"
	"github.com/gavel/gavel/cmd/internal/store"
	"github.com/spf13/cobra"
)

func (a *app) userCommand() *cobra.Command {
	var data string
	cmd := &cobra.Command{
		Use:   "user",
		Short: "Add, list and manage the board's users",
		Long: `Add, import, list, reset, rename and remove the board's users, also while it is running.

A token serves the API, and in place of a password to sign in and set one.`,
		Example: "  gavel user add root --admin\n  gavel user reset alice",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return usagef("see `gavel user --help`", "say what to do: add, import, list, reset, rename, remove or admin")
		},
	}
	dataFlag(cmd, &data)
	var admin, revoke bool
	add := a.storeCommand(&data, "add NAME", "Add a user and print their API token", func(s *store.Store, args []string) error {
		return a.printToken(s.AddUser(args[0], admin))
	})
	add.PreRunE = nil // the first user may come before the first serve
	add.Flags().BoolVar(&admin, "admin", false, "let them see every submission, and rejudge")
	promote := a.storeCommand(&data, "admin NAME", "Make a user an admin", onUser(func(s *store.Store, user int64) error {
		return s.SetAdmin(user, !revoke)
	}))
	promote.Flags().BoolVar(&revoke, "revoke", false, "take an admin's rights away instead")
	reset := a.storeCommand(&data, "reset NAME", "Void a user's password and tokens, and print a new token", onUser(func(s *store.Store, user int64) error {
		return a.printToken(s.Reset(user))
	}))
	rename := a.storeCommand(&data, "rename NAME NEW", "Give a user another name", func(s *store.Store, args []string) error {
		return onUser(func(s *store.Store, user int64) error { return s.Rename(user, args[1]) })(s, args)
	})
	remove := a.storeCommand(&data, "remove NAME", "Close a user's account, and take them off the standings", onUser((*store.Store).Remove))
	list := a.storeCommand(&data, "list", "List each user's name, role and first day", a.listUsers)
	cmd.AddCommand(add, a.importCommand(&data), list, reset, rename, remove, promote)
	return cmd
}

type storeAction func(s *store.Store, args []string) error

// storeCommand makes a command that acts on the store in data, which must exist.
func (a *app) storeCommand(data *string, use, short string, act storeAction) *cobra.Command {
	return &cobra.Command{
		Use:     use,
		Short:   short,
		Args:    needs(strings.Fields(use)[1:]...),
		PreRunE: func(*cobra.Command, []string) error { return needStore(*data) },
		RunE: func(_ *cobra.Command, args []string) error {
			announce := a.announceNewStore(*data)
			s, err := store.Open(*data)
			if err != nil {
				return err
			}
			announce()
			return cmp.Or(refusalAsUsage(act(s, args)), s.Close())
		},
	}
}

// onUser acts on the user whom the first argument names.
func onUser(act func(s *store.Store, user int64) error) storeAction {
	return func(s *store.Store, args []string) error {
		user, err := s.UserByName(args[0])
		if errors.Is(err, store.ErrNotFound) {
			return usagef("see `gavel user list`", "there is no user %q", args[0])
		} else if err != nil {
			return err
		}
		return act(s, user.ID)
	}
}

func (a *app) listUsers(s *store.Store, _ []string) error {
	users, err := s.Activities("", "")
	for _, user := range users {
		role := "user"
		if user.Admin {
			role = "admin"
		}
		fmt.Fprintf(a.stdout, "%s\t%s\t%s\n", report.SafeLine(user.Name), role, user.Created.Format(time.DateOnly))
	}
	return err
}

func (a *app) printToken(token string, err error) error {
	if err == nil {
		_, err = fmt.Fprintln(a.stdout, token)
	}
	return err
}

// needStore refuses a folder without a store, where opening it would make an empty one.
func needStore(data string) error {
	if _, err := os.Stat(filepath.Join(data, store.FileName)); err != nil {
		return usagef("give the --data that gavel serve has", "%s holds no board: %v", data, cause(err))
	}
	return nil
}

// announceNewStore is called before a store is opened, and its result afterwards. A new
// store often means a mistyped --data, or a command run in the wrong folder.
func (a *app) announceNewStore(data string) func() {
	existed := needStore(data) == nil
	return func() {
		if absolute, err := filepath.Abs(data); err == nil && !existed {
			fmt.Fprintf(a.stderr, "made a new, empty board in %s\n  hint: for a board that you already have, name its folder with --data\n", report.SafeLine(absolute))
		}
	}
}

func refusalAsUsage(err error) error {
	if refusal, ok := errors.AsType[store.Refusal](err); ok {
		return usagef("", "%s", string(refusal))
	}
	return err
}
