package archive

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/gavel/gavel/judge/internal/spec"
)

// item is an entry to store. edit may make its header lie.
type item struct {
	name, data string
	mode       fs.FileMode
	edit       func(*zip.FileHeader)
}

func link(name, target string) item { return item{name: name, data: target, mode: fs.ModeSymlink} }

func build(t testing.TB, items ...item) []byte {
	t.Helper()
	var b bytes.Buffer
	z := zip.NewWriter(&b)
	for _, it := range items {
		size := uint64(len(it.data))
		h := &zip.FileHeader{Name: it.name, CRC32: crc32.ChecksumIEEE([]byte(it.data)), CompressedSize64: size, UncompressedSize64: size}
		h.SetMode(it.mode | 0o600)
		if it.edit != nil {
			it.edit(h)
		}
		w, err := z.CreateRaw(h)
		if err == nil {
			_, err = w.Write([]byte(it.data))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := z.Close(); err != nil {
		t.Fatal(err)
	}
	return b.Bytes()
}

// unzip unpacks into base/out, and fails the test if anything else appears in base.
func unzip(t *testing.T, data []byte) (string, error) {
	t.Helper()
	base := t.TempDir()
	file, out := filepath.Join(base, "p.zip"), filepath.Join(base, "out")
	if err := errors.Join(os.WriteFile(file, data, 0o644), os.Mkdir(out, 0o755)); err != nil {
		t.Fatal(err)
	}
	err := Unzip(file, out, Limits{Entries: 8, Bytes: 1 << 20})
	if beside, _ := os.ReadDir(base); len(beside) != 2 {
		t.Errorf("beside the folder: %v", beside)
	}
	return out, err
}

func TestUnzip(t *testing.T) {
	out, err := unzip(t, build(t,
		item{name: "./"}, item{name: "data/empty/"}, item{name: `data\secret\1.in`, data: "1 2"},
		item{name: "run", data: "#!/bin/sh", mode: 0o700 | fs.ModeSetuid}, link("data/sample/1.in", "../secret/1.in")))
	if err != nil {
		t.Fatal(err)
	}
	if got, err := os.ReadFile(filepath.Join(out, "data/sample/1.in")); string(got) != "1 2" {
		t.Errorf("through the link: %q, %v", got, err)
	}
	if info, err := os.Stat(filepath.Join(out, "run")); err != nil || info.Mode()&(0o100|fs.ModeSetuid) != 0o100 {
		t.Errorf("run: %v, %v", info, err)
	}
	if info, err := os.Stat(filepath.Join(out, "data/empty")); err != nil || !info.IsDir() {
		t.Errorf("data/empty: %v, %v", info, err)
	}
}

func TestUnzipRefuses(t *testing.T) {
	edited := func(edit func(*zip.FileHeader)) []item { return []item{{name: "a", data: "abc", edit: edit}} }
	for _, c := range []struct {
		want  string
		items []item
	}{
		{`has ".."`, []item{{name: "../a"}}},
		{`has ".."`, []item{{name: `x\..\..\a`}}},
		{"absolute", []item{{name: "/a"}}},
		{"absolute", []item{{name: `C:\a`}}},
		{"NUL", []item{{name: "a\x00.py"}}},
		{"folders deep", []item{{name: strings.Repeat("d/", 64) + "a"}}},
		{"255 bytes", []item{{name: strings.Repeat("a", 256)}}},
		{"more than once", []item{{name: "a"}, {name: "./a"}}},
		{"more than once", []item{{name: "é"}, {name: "e\u0301"}}},
		{"more than once", []item{link("d", ".."), {name: "d/a"}}},
		{"not in the zip", []item{link("a", "../p.zip")}},
		{"not in the zip", []item{link("a", "/")}},
		{"not in the zip", []item{link("d/up", ".."), link("a", "d/up/../p.zip")}},
		{"not in the zip", []item{link("a", "a")}},
		{"not a regular file", []item{{name: "a", mode: fs.ModeDevice}}},
		{"9 entries", make([]item, 9)},
		{"encrypted", edited(func(h *zip.FileHeader) { h.Flags |= 1 })},
		{"method 14", edited(func(h *zip.FileHeader) { h.Method = 14 })},
		{"limit of 1 MiB", edited(func(h *zip.FileHeader) { h.UncompressedSize64 = 1 << 63 })},
		{"zip bomb", edited(func(h *zip.FileHeader) { h.CompressedSize64 = 1 << 16 })},
		{"damaged", edited(func(h *zip.FileHeader) { h.UncompressedSize64 = 1 })},
		{"damaged", edited(func(h *zip.FileHeader) { h.CRC32++ })},
		{"damaged", edited(func(h *zip.FileHeader) { h.Method = zip.Deflate })},
	} {
		_, err := unzip(t, build(t, c.items...))
		if fault := new(spec.Fault); !errors.As(err, &fault) || !strings.Contains(fault.What, c.want) {
			t.Errorf("%q: got %v, want a fault with %q", c.items[0].name, err, c.want)
		}
	}
	whole := build(t, item{name: "a"})
	if _, err := unzip(t, whole[:len(whole)-10]); err == nil || !strings.Contains(err.Error(), "cut short") {
		t.Errorf("a truncated zip: %v", err)
	}
}

func TestNamesFromOtherSystems(t *testing.T) {
	withUnicodePath := func(legacy, name string) func(*zip.FileHeader) {
		return func(h *zip.FileHeader) {
			h.Extra = binary.LittleEndian.AppendUint32([]byte{0x75, 0x70, byte(5 + len(name)), 0, 1}, crc32.ChecksumIEEE([]byte(legacy)))
			h.Extra = append(h.Extra, name...)
		}
	}
	for want, it := range map[string]item{
		"Zoë.py":     {name: "Zoe\u0308.py"},
		"José_Ø.py":  {name: "Jos\x82_\x9d.py"},
		"Юля.py":     {name: "\x9e\xab\xef.py", edit: withUnicodePath("\x9e\xab\xef.py", "Юля.py")},
		"│⧵ñp.py":    {name: "\xb3\\\xa4p.py"},
		"│⧵/a.py":    {name: "\xb3\\\\a.py"},
		"ñ∼/a.py":    {name: "\xa4~/a.py"},
		"renamed.py": {name: "renamed.py", edit: withUnicodePath("old.py", "old.py")},
	} {
		data := build(t, it)
		entries, err := List(bytes.NewReader(data), int64(len(data)), 1, nil)
		if err != nil || entries[0].Name != want || entries[0].Refused != "" {
			t.Errorf("got %+v, %v; want %q", entries, err, want)
		}
	}
}

func FuzzName(f *testing.F) {
	for _, name := range []string{"a/b", `..\a`, "/a", "a/./../..", "\xff/\x00", "."} {
		f.Add(name, []byte("\x75\x70\x08\x00\x01\x00\x00\x00\x00../"))
	}
	f.Fuzz(func(t *testing.T, stored string, extra []byte) {
		e := describe(&zip.File{FileHeader: zip.FileHeader{Name: stored, Extra: extra}}, nil)
		if e.Name != "" && (!fs.ValidPath(e.Name) || !filepath.IsLocal(e.Name) || !utf8.ValidString(e.Name)) {
			t.Errorf("%q became %q", stored, e.Name)
		}
	})
}
