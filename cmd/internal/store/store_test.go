package store

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/gavel/gavel/judge"
)

func open(t *testing.T, dir string) *Store {
	t.Helper()
	s, err := Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	return s
}

// must is for calls that are not what a test is about.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newUser(s *Store, name string) int64 {
	return must(s.UserByToken(API, must(s.AddUser(name, false)))).ID
}

func refused(err error) bool {
	_, ok := errors.AsType[Refusal](err)
	return ok
}

func TestNames(t *testing.T) {
	s := open(t, t.TempDir())
	must(s.AddUser("  Zoe\u0308   Example ", false))
	if got := must(s.UserByName("ZOË example")).Name; got != "Zoë Example" {
		t.Errorf("the name is %q", got)
	}
	for _, name := range []string{"zoë example", "Ｚoë Example", "", " ", "a\x1b[2J", "a\u202eb", "\u3164", "\xff", strings.Repeat("n", 41)} {
		if _, err := s.AddUser(name, false); !refused(err) {
			t.Errorf("AddUser(%q): %v", name, err)
		}
	}
}

func TestSecrets(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new #1?")
	s := open(t, dir)
	user := must(s.Register("ann", "cafe\u0301 au lait"))
	token, session, other := must(s.NewToken(user.ID, "laptop")), must(s.NewSession(user.ID)), must(s.AddUser("bob", false))
	works := func(name, secret string) bool {
		_, err := s.Authenticate(name, secret)
		return err == nil
	}
	if !works("ANN", "café au lait") || !works("ann", token) {
		t.Error("the password or the token was refused")
	}
	if works("ann", "cafe au lait") || works("ann", other) || works("ann", session) || works("bob", "") || works("nobody", "") {
		t.Error("a wrong secret was taken")
	}
	if _, err := s.UserByToken(Session, token); !errors.Is(err, ErrNotFound) {
		t.Error("an API token served as a session")
	}
	for _, path := range must(filepath.Glob(filepath.Join(filepath.Dir(dir), "*", FileName+"*"))) {
		if mode := must(os.Stat(path)).Mode().Perm(); mode != 0o600 {
			t.Errorf("%s has mode %v", path, mode)
		}
		for _, secret := range []string{token, session, "au lait"} {
			if bytes.Contains(must(os.ReadFile(path)), []byte(secret)) {
				t.Errorf("%s holds %q", path, secret)
			}
		}
	}
	if _, err := s.Register("cy", "short"); !refused(err) {
		t.Errorf("a short password: %v", err)
	}

	fresh := must(s.Reset(user.ID))
	if _, err := s.UserByToken(Session, session); err == nil || works("ann", token) || works("ann", "café au lait") || !works("ann", fresh) {
		t.Error("after a reset only the new token should work")
	}
}

func TestSessionsExpire(t *testing.T) {
	s := open(t, t.TempDir())
	token := must(s.AddUser("ann", false))
	session := must(s.NewSession(1))
	must(s.UserByToken(Session, session))
	must(s.writer.db.Exec("UPDATE tokens SET created = created - ?", SessionLife.Milliseconds()+1))
	if _, err := s.UserByToken(Session, session); !errors.Is(err, ErrNotFound) {
		t.Errorf("an old session: %v", err)
	}
	must(s.UserByToken(API, token))
}

func TestAResultIsRecordedOncePerAttempt(t *testing.T) {
	s := open(t, t.TempDir())
	user := newUser(s, "ann")
	draft := Draft{User: user, Problem: "p", Language: "c", Source: "a\x00'b"}
	first, second := must(s.Submit(draft)), must(s.Submit(draft))
	record := func(w Work, verdict judge.Verdict, want bool, solvedBy int64) {
		t.Helper()
		if got := must(s.Record(w, judge.Result{Verdict: verdict})); got != want {
			t.Errorf("Record(%+v, %s) = %v", w, verdict, got)
		}
		if solves := must(s.SolvesOf(user, "p")); len(solves) != 1 || solves[0].Submission != solvedBy {
			t.Errorf("solves are %+v, want one by %d", solves, solvedBy)
		}
	}
	record(second, judge.AC, true, second.ID)
	record(first, judge.AC, true, first.ID)
	record(first, judge.WA, false, first.ID)

	again := must(s.Rejudge(Selection{ID: first.ID}))[0]
	if sub := must(s.Submission(first.ID)); sub.Result != nil || sub.Source != draft.Source {
		t.Errorf("during a rejudge: %+v", sub)
	}
	if got := must(s.Unfinished()); len(got) != 1 || got[0] != again {
		t.Errorf("unfinished: %+v", got)
	}
	record(first, judge.WA, false, first.ID)
	record(again, judge.JE, true, first.ID)
	record(must(s.Rejudge(Selection{Verdict: judge.JE}))[0], judge.WA, true, second.ID)
}

func TestRequestKey(t *testing.T) {
	s := open(t, t.TempDir())
	draft := Draft{User: newUser(s, "ann"), Problem: "p", Source: "x", RequestKey: "k"}
	first := must(s.Submit(draft))
	if again := must(s.Submit(draft)); again.ID != first.ID || again.Attempt != 0 {
		t.Errorf("sent again: %+v", again)
	}
	draft.Source = "y"
	if _, err := s.Submit(draft); !refused(err) {
		t.Errorf("another source under the key: %v", err)
	}
	draft.User = newUser(s, "bob")
	if other := must(s.Submit(draft)); other.ID == first.ID {
		t.Error("two users share a key")
	}
}

func TestLists(t *testing.T) {
	s := open(t, t.TempDir())
	ann, bob := newUser(s, "ann"), newUser(s, "bob")
	for i, d := range []Draft{{User: ann, Problem: "p"}, {User: bob, Problem: "p"}, {User: ann, Problem: "q"}, {User: ann, Problem: "p"}} {
		must(s.Record(must(s.Submit(d)), judge.Result{Verdict: []judge.Verdict{judge.AC, judge.WA}[i%2]}))
	}
	for want, filter := range map[string]Filter{
		"432": {}, "431": {User: ann}, "421": {Problem: "p"}, "42": {Verdict: judge.WA}, "21": {Before: 3},
		"3": {Among: []string{"q"}}, "": {User: ann, Among: []string{}}, "1": {User: ann, Problem: "p", Verdict: judge.AC},
	} {
		got := ""
		for _, row := range must(s.Submissions(filter, 3)) {
			got += fmt.Sprint(row.ID)
		}
		if got != want {
			t.Errorf("%+v gives %s, want %s", filter, got, want)
		}
	}
}

func TestAFailedWriteLeavesItsBatchAlone(t *testing.T) {
	s := open(t, t.TempDir())
	add := func(name string, outcome error) *pendingWrite {
		return &pendingWrite{change: func(t querier) error {
			_, err := addUser(t, name, "", false)
			return errors.Join(err, outcome)
		}}
	}
	batch := []*pendingWrite{add("a", nil), add("b", errors.New("no")), add("c", nil)}
	if err := s.commit(batch); err != nil || batch[0].err != nil || batch[1].err == nil || batch[2].err != nil {
		t.Fatal(err, batch)
	}
	if users := must(s.Users()); len(users) != 2 || users[1].Name != "c" {
		t.Errorf("users: %+v", users)
	}
}

func TestBackupWhileWriting(t *testing.T) {
	dir, backup := t.TempDir(), filepath.Join(t.TempDir(), "backup")
	s := open(t, dir)
	draft := Draft{User: newUser(s, "ann"), Problem: "p", Source: "x"}
	before := must(s.Submit(draft))
	var writers sync.WaitGroup
	for range 20 {
		writers.Go(func() { must(s.Submit(draft)) })
	}
	err := Backup(dir, backup)
	writers.Wait()
	if err != nil {
		t.Fatal(err)
	}
	copied := open(t, backup)
	must(copied.Submission(before.ID))
	for _, work := range must(copied.Unfinished()) {
		must(copied.Submission(work.ID))
	}
	if n := len(must(s.Unfinished())); n != 21 {
		t.Errorf("%d submissions were stored", n)
	}
	if err := Backup(dir, backup); !refused(err) {
		t.Errorf("a backup over a store: %v", err)
	}
}

func TestANewerStoreIsRefused(t *testing.T) {
	dir := t.TempDir()
	must(open(t, dir).writer.db.Exec("PRAGMA user_version = 99"))
	if _, err := Open(dir); err == nil || !strings.Contains(err.Error(), "upgrade gavel") {
		t.Errorf("Open: %v", err)
	}
}
