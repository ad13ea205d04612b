package cache

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func opened(t *testing.T, dir string) *Cache {
	c := must(Open(dir))
	t.Cleanup(func() { check(c.Close()) })
	return c
}

func store(t *testing.T, c *Cache, kind, name, content string) string {
	return must(c.Entry(t.Context(), kind, NewKey(name), func(dir string) error {
		return os.WriteFile(filepath.Join(dir, "file"), []byte(content), 0o600)
	}))
}

func has(c *Cache, kind, name string) bool {
	_, ok := c.Lookup(kind, NewKey(name))
	return ok
}

func TestOneFillServesEveryone(t *testing.T) {
	c := opened(t, t.TempDir())
	var fills atomic.Int32
	var wg sync.WaitGroup
	for range 20 {
		wg.Go(func() {
			must(c.Entry(t.Context(), "builds", NewKey("a"), func(string) error { fills.Add(1); return nil }))
		})
	}
	wg.Wait()
	if fills.Load() != 1 {
		t.Errorf("%d fills, want 1", fills.Load())
	}
}

func TestFailedFillStoresNothing(t *testing.T) {
	c := opened(t, t.TempDir())
	failure := errors.New("disk full")
	if _, err := c.Entry(t.Context(), "builds", NewKey("a"), func(string) error { return failure }); err != failure {
		t.Errorf("error %v, want the fill's", err)
	}
	if has(c, "builds", "a") {
		t.Error("the entry exists")
	}
}

func TestDamagedEntryIsMadeAgain(t *testing.T) {
	for name, damage := range map[string]func(file string) error{
		"truncated":   func(file string) error { return os.Truncate(file, 2) },
		"overwritten": func(file string) error { return os.WriteFile(file, []byte("wrong"), 0o644) },
		"removed":     os.Remove,
		"added to":    func(file string) error { return os.WriteFile(file+"2", nil, 0o644) },
		"no manifest": func(file string) error { return os.Remove(filepath.Join(file, "../..", manifestFile)) },
	} {
		for _, kind := range []string{"builds", Toolchains} {
			c := opened(t, t.TempDir())
			file := filepath.Join(store(t, c, kind, "a", "right"), "file")
			check(damage(file))
			if info, err := os.Stat(file); err == nil {
				// File times are coarse, and real damage does not come within the same tick.
				check(stamp(file, info.ModTime().Add(1e9)))
			}
			if has(c, kind, "a") {
				t.Errorf("%s, %s: the entry counts as intact", kind, name)
			}
			store(t, c, kind, "a", "right")
			if got := string(must(os.ReadFile(file))); got != "right" {
				t.Errorf("%s, %s: the entry holds %q", kind, name, got)
			}
		}
	}
}

func TestEvictionSparesWhatIsInUse(t *testing.T) {
	dir := t.TempDir()
	server, other := opened(t, dir), opened(t, dir)
	big := strings.Repeat("x", 100<<10)
	store(t, server, Toolchains, "header", big)
	store(t, server, "builds", "old", big)
	release := server.Hold()
	store(t, server, "builds", "held", big)

	other.Limit = 1
	done := other.Hold()
	store(t, other, "builds", "new", big)
	done()
	if has(server, "builds", "old") || !has(server, "builds", "held") || !has(server, Toolchains, "header") {
		t.Errorf("left: %+v", must(List(dir)))
	}
	server.Limit = 1
	release()
	if items := must(List(dir)); len(items) != 1 || items[0].Kind != Toolchains {
		t.Errorf("left after the release: %+v", items)
	}
}

func TestLeastRecentlyUsedGoesFirst(t *testing.T) {
	c := opened(t, t.TempDir())
	c.Limit = 1 << 20
	for i := range 30 {
		release := c.Hold()
		store(t, c, "builds", fmt.Sprint(i), strings.Repeat("x", 100<<10))
		has(c, "builds", "0")
		release()
	}
	var total int64
	for _, item := range must(List(c.Dir())) {
		total += item.Size
	}
	if total > c.Limit || !has(c, "builds", "0") || has(c, "builds", "1") || !has(c, "builds", "29") {
		t.Errorf("%d bytes left: %+v", total, must(List(c.Dir())))
	}
}

func TestOpenRemovesWhatTheDeadLeft(t *testing.T) {
	dir := t.TempDir()
	living, dead := opened(t, dir), must(Open(dir))
	check(dead.alive.Close())
	opened(t, dir)
	if _, err := os.Stat(dead.TempDir()); err == nil {
		t.Error("the dead process's folder is still there")
	}
	must(os.Stat(living.TempDir()))
}

func TestClear(t *testing.T) {
	dir := t.TempDir()
	check(os.WriteFile(filepath.Join(dir, "not ours"), nil, 0o644))
	c := must(Open(dir))
	store(t, c, Toolchains, "a", "a")
	if Clear(dir) == nil {
		t.Error("cleared a cache that is in use")
	}
	check(c.Close())
	check(Clear(dir))
	if items := must(List(dir)); len(items) != 0 {
		t.Errorf("left: %+v", items)
	}
	must(os.Stat(filepath.Join(dir, "not ours")))
}

func TestLogSkipsDamagedRecords(t *testing.T) {
	c := opened(t, t.TempDir())
	log := c.Log("log")
	for _, record := range [][2]string{{"a", "old"}, {"b", "WA"}, {"a", "new value"}, {"c", "torn"}} {
		log.Put(Key(record[0]), []byte(record[1]))
	}
	log.Close()
	data := strings.Replace(string(must(os.ReadFile(log.page("page").path))), "WA", "AC", 1)
	check(os.WriteFile(log.page("page").path, []byte(data[:len(data)-1]), 0o600))
	log = c.Log("log")
	log.Put("d", []byte("after"))
	log.Close()
	if got := fmt.Sprintf("%s", c.Log("log").page("page").records); got != "map[a:new value d:after]" {
		t.Errorf("records: %s", got)
	}
}

func TestLogDoesNotGrowWithRepeats(t *testing.T) {
	c := opened(t, t.TempDir())
	for i := range 100 {
		log := c.Log("log")
		log.Put("a", fmt.Append(nil, i))
		log.Close()
	}
	log := c.Log("log")
	defer log.Close()
	if value, _ := log.Get("a"); string(value) != "99" || diskSize(log.dir) > 2*blockSize || log.page("page").size > 100 {
		t.Errorf("the log holds %q", must(os.ReadFile(log.page("page").path)))
	}
}

func TestLogReadsLittleOfALongHistory(t *testing.T) {
	const history = 20_000
	c := opened(t, t.TempDir())
	value := func(i, version int) string { return fmt.Sprintf("%d %0150d", version, i) }
	// Every seventh record is replaced, by one that lies deeper in the tree.
	for _, step := range []int{1, 7} {
		log := c.Log("log")
		for i := 0; i < history; i += step {
			log.Put(StableKey(i), []byte(value(i, step)))
		}
		log.Close()
	}
	log := c.Log("log")
	defer log.Close()
	for i := range history {
		want := value(i, 1)
		if i%7 == 0 {
			want = value(i, 7)
		}
		if got, _ := log.Get(StableKey(i)); string(got) != want {
			t.Fatalf("record %d is %q", i, got)
		}
		if i == 2 && len(log.pages) > 1+3*3 {
			t.Errorf("three records took %d pages", len(log.pages))
		}
	}
	for name, p := range log.pages {
		if p.size > fullPage+300 {
			t.Errorf("%s has %d bytes", name, p.size)
		}
	}
}
