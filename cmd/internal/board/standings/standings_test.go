package standings

import (
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/gavel/gavel/cmd/internal/store"
)

var shares = slices.Concat(
	Shares("p", nil, 100),
	Shares("q", []string{"1", "2"}, 101))

func tableOf(solves []store.Solve) *Table {
	table := new(Table)
	table.Reset(solves)
	return table
}

func TestLeaderboard(t *testing.T) {
	table := tableOf([]store.Solve{
		{User: 1, Problem: "p", Submission: 5},
		{User: 2, Problem: "p", Submission: 3},
		{User: 3, Problem: "q", Part: "1", Submission: 1},
		{User: 4, Problem: "q", Part: "1", Submission: 8},
		{User: 4, Problem: "q", Part: "2", Submission: 9},
		{User: 5, Problem: "unreleased", Submission: 2},
	})
	var got [][3]int
	for _, leader := range table.Leaderboard(shares) {
		got = append(got, [3]int{int(leader.User), leader.XP, leader.Solved})
	}
	if want := [][3]int{{4, 101, 1}, {2, 100, 1}, {1, 100, 1}, {3, 50, 0}}; !slices.Equal(got, want) {
		t.Errorf("user, XP and solved are %v, want %v", got, want)
	}
	if s := table.Standings(4, shares); s[0].Rank != 0 || s[1].Rank != 2 || s[1].Solvers != 2 || s[2].Rank != 1 {
		t.Errorf("standings: %+v", s)
	}
	if n := len(table.Leaderboard(shares[:1])); n != 2 {
		t.Errorf("with one problem withdrawn there are %d leaders", n)
	}
}

func TestUpdatesAgreeWithAFreshTable(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	table, truth := tableOf(nil), map[int64][]store.Solve{}
	for range 300 {
		user := random.Int64N(6)
		truth[user] = nil
		for _, part := range []string{"1", "2"} {
			if random.IntN(3) > 0 {
				truth[user] = append(truth[user], store.Solve{User: user, Admin: user == 0, Problem: "q", Part: part, Submission: random.Int64N(3)*10 + user + 1})
			}
		}
		table.Set(user, "q", truth[user])
		fresh := tableOf(slices.Concat(slices.Collect(maps.Values(truth))...))
		if !reflect.DeepEqual(table.Leaderboard(shares), fresh.Leaderboard(shares)) ||
			!slices.Equal(table.Standings(user, shares), fresh.Standings(user, shares)) || table.XP(user, shares) != fresh.XP(user, shares) {
			t.Fatalf("after setting %+v:\n%+v\nwant\n%+v", truth[user], table.Leaderboard(shares), fresh.Leaderboard(shares))
		}
	}
}
