package blob

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge/internal/cache"
)

func TestSnapshotsOfAnySizeAgree(t *testing.T) {
	c, err := cache.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	for _, lines := range []int{1, smallSize} {
		saved := "\xef\xbb\xbf" + strings.Repeat("é\r\n", lines) + "end"
		for _, test := range []struct {
			content string
			form    Form
			want    string
			err     error
		}{
			{saved, Text, strings.Repeat("é\n", lines) + "end\n", nil},
			{saved + "\n", Text, strings.Repeat("é\n", lines) + "end\n", nil},
			{saved + "\xe9\x00", Raw, saved + "\xe9\x00", nil},
			{saved + "\xe9", Text, "", ErrNotText},
			{saved + "\x00", Text, "", ErrNotText},
			{"", Text, "", nil},
		} {
			path := filepath.Join(t.TempDir(), "input")
			os.WriteFile(path, []byte(test.content), 0o644)
			got, err := (&Store{Cache: c}).File(t.Context(), path, test.form)
			if !errors.Is(err, test.err) {
				t.Fatalf("%.20q: error %v, want %v", test.content, err, test.err)
			}
			if err != nil {
				continue
			}
			os.WriteFile(path, []byte("edited later"), 0o644)
			data, _ := got.Bytes()
			if string(data) != test.want || got.Hash != Of([]byte(test.want)).Hash {
				t.Errorf("%.20q became %.20q with hash %s", test.content, data, got.Hash)
			}
		}
	}
}

func TestSpoolAndEndsSeeTheWholeStream(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	for _, size := range []int{0, 7, 100, 101, 200, 201, 5000, spoolMemory, spoolMemory + 1, 3 * spoolMemory} {
		stream := make([]byte, size)
		random.Read(stream)
		spool, ends := &Spool{Dir: t.TempDir()}, &Ends{Keep: 100}
		for rest := stream; len(rest) > 0; {
			n := min(len(rest), 1+rand.New(random).IntN(1+size/9))
			spool.Write(rest[:n])
			ends.Write(rest[:n])
			rest = rest[n:]
		}
		if got, err := spool.Blob().Bytes(); err != nil || !bytes.Equal(got, stream) {
			t.Errorf("size %d: the spool differs, error %v", size, err)
		}
		spool.Close()
		if left, _ := os.ReadDir(spool.Dir); len(left) > 0 {
			t.Errorf("size %d: the spool left %v", size, left)
		}
		want := string(stream)
		if size > 200 {
			want = want[:100] + "\n…\n" + want[size-100:]
		}
		if string(ends.Bytes()) != want {
			t.Errorf("size %d: the ends differ", size)
		}
	}
}
