package main

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/gavel/gavel/cmd/internal/course"
	"github.com/gavel/gavel/cmd/internal/report"
	"github.com/gavel/gavel/cmd/internal/store"
	"github.com/gavel/gavel/internal/human"
	"github.com/spf13/cobra"
)

func (a *app) importCommand(data *string) *cobra.Command {
	var roster *course.Roster
	var site string
	var renew bool
	cmd := a.storeCommand(data, "import ROSTER", "Add a roster's students, and print a code for each that works once", func(s *store.Store, _ []string) error {
		for _, warning := range roster.Warnings {
			a.warnf("%s", warning)
		}
		invitations := invitationsFor(roster)
		if err := s.Import(invitations, renew); err != nil {
			return err
		}
		return a.printInvitations(roster, invitations, strings.TrimSuffix(site, "/"))
	})
	cmd.PreRunE = func(_ *cobra.Command, args []string) (err error) {
		if u, err := url.Parse(site); site != "" && (err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https") {
			return usagef("give the address that students open, such as https://judge.example.org", "--url %s: it is no web address", site)
		}
		if roster, err = readRoster(args[0]); err == nil {
			roster.Students = slices.DeleteFunc(roster.Students, func(s *course.Student) bool {
				return roster.System == course.Canvas && s.Name == "Student, Test" // a teacher's view as a student
			})
		}
		return err
	}
	cmd.Example = "  gavel user import roster.csv --url https://judge.example.org > links.csv"
	cmd.Flags().StringVar(&site, "url", "", "also print links to the board at `ADDRESS`")
	cmd.Flags().BoolVar(&renew, "renew", false, "replace the codes of those who have no password yet")
	return cmd
}

// invitationsFor names each account after its student's login, or else their name. Everyone
// sees it, so an address comes last.
func invitationsFor(roster *course.Roster) (invitations []store.Invitation) {
	namesakes := map[string]int{}
	for _, s := range roster.Students {
		namesakes[store.NameKey(s.Name)]++
	}
	for _, s := range roster.Students {
		var names []string
		if !strings.Contains(s.Login, "@") {
			names = append(names, s.Login)
		}
		if namesakes[store.NameKey(s.Name)] == 1 {
			names = append(names, s.Name)
		}
		invitations = append(invitations, store.Invitation{Student: store.Student{Key: s.Key(), Name: s.Name, CourseID: s.ID}, Names: append(names, s.Key())})
	}
	return invitations
}

func (a *app) printInvitations(roster *course.Roster, invitations []store.Invitation, site string) error {
	table, refused := [][]string{{"name", "code", "link", "student", "email", "status"}}, 0
	for i, v := range invitations {
		link, status := "", "invited"
		switch {
		case v.Refused != nil:
			status, refused = "not added: "+v.Refused.Error(), refused+1
		case v.Joined:
			status = "joined"
		case v.Code == "":
			status = "invited earlier"
		case site != "":
			link = site + "/join?code=" + v.Code
		}
		s := roster.Students[i]
		if strings.Contains(s.Login, "@") {
			s.Email = cmp.Or(s.Email, s.Login)
		}
		table = append(table, []string{v.User, v.Code, link, s.Name, s.Email, status})
	}
	if _, err := a.stdout.Write(report.CSVTable(table, false)); err != nil || refused == 0 {
		return err
	}
	a.warnf("%s of %d could not be added; the column status says why", human.Count(refused, "student"), len(invitations))
	return errFound
}
