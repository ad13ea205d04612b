package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gavel/gavel/cmd/internal/report"
	"github.com/gavel/gavel/cmd/internal/store"
	"github.com/spf13/cobra"
)

func (a *app) userCommand() *cobra.Command {
	var data string
	cmd := &cobra.Command{
		Use:   "user",
		Short: "Add, list and reset the board's users",
		Long: `Add, list and reset the board's users, also while it is running.

A token serves the API, and in place of a password to sign in and set one.`,
		Example: "  gavel user add root --admin\n  gavel user reset alice",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return usagef("see `gavel user --help`", "say what to do: add, list, reset or admin")
		},
	}
	dataFlag(cmd, &data)
	cmd.AddCommand(a.userAddCommand(&data), a.userListCommand(&data), a.userResetCommand(&data), a.userAdminCommand(&data))
	return cmd
}

func (a *app) userAddCommand(data *string) *cobra.Command {
	var admin bool
	cmd := &cobra.Command{
		Use:   "add NAME",
		Short: "Add a user and print their API token",
		Args:  needs("NAME"),
		RunE: func(_ *cobra.Command, args []string) error {
			return withStore(*data, func(s *store.Store) error { return a.printToken(s.AddUser(args[0], admin)) })
		},
	}
	cmd.Flags().BoolVar(&admin, "admin", false, "let them see every submission, and rejudge")
	return cmd
}

func (a *app) userListCommand(data *string) *cobra.Command {
	return &cobra.Command{
		Use:   "list",
		Short: "List each user's name, role and first day",
		Args:  needs(),
		RunE: func(*cobra.Command, []string) error {
			if err := needStore(*data); err != nil {
				return err
			}
			return withStore(*data, a.listUsers)
		},
	}
}

func (a *app) listUsers(s *store.Store) error {
	users, err := s.Users()
	for _, user := range users {
		role := "user"
		if user.Admin {
			role = "admin"
		}
		fmt.Fprintf(a.stdout, "%s\t%s\t%s\n", report.SafeLine(user.Name), role, user.Created.Format(time.DateOnly))
	}
	return err
}

func (a *app) userResetCommand(data *string) *cobra.Command {
	return &cobra.Command{
		Use:   "reset NAME",
		Short: "Void a user's password and tokens, and print a new token",
		Args:  needs("NAME"),
		RunE: func(_ *cobra.Command, args []string) error {
			return withUser(*data, args[0], func(s *store.Store, user int64) error { return a.printToken(s.Reset(user)) })
		},
	}
}

func (a *app) userAdminCommand(data *string) *cobra.Command {
	var revoke bool
	cmd := &cobra.Command{
		Use:   "admin NAME",
		Short: "Make a user an admin",
		Args:  needs("NAME"),
		RunE: func(_ *cobra.Command, args []string) error {
			return withUser(*data, args[0], func(s *store.Store, user int64) error { return s.SetAdmin(user, !revoke) })
		},
	}
	cmd.Flags().BoolVar(&revoke, "revoke", false, "take an admin's rights away instead")
	return cmd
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

func withStore(data string, use func(*store.Store) error) error {
	s, err := store.Open(data)
	if err != nil {
		return err
	}
	return errors.Join(refusalAsUsage(use(s)), s.Close())
}

func withUser(data, name string, use func(s *store.Store, user int64) error) error {
	if err := needStore(data); err != nil {
		return err
	}
	return withStore(data, func(s *store.Store) error {
		user, err := s.UserByName(name)
		if errors.Is(err, store.ErrNotFound) {
			return usagef("see `gavel user list`", "there is no user %q", name)
		} else if err != nil {
			return err
		}
		return use(s, user.ID)
	})
}

func refusalAsUsage(err error) error {
	if refusal, ok := errors.AsType[store.Refusal](err); ok {
		return usagef("", "%s", string(refusal))
	}
	return err
}
