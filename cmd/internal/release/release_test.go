package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"testing"
	"testing/fstest"
	"time"
)

func TestTarballHoldsNothingOfTheBuilder(t *testing.T) {
	pack := func(mode fs.FileMode, saved time.Time) []byte {
		archive, err := tarball(fstest.MapFS{
			"gavel":       {Data: []byte("binary"), Mode: mode, ModTime: saved},
			"man/gavel.1": {Data: []byte("page"), Mode: mode, ModTime: saved},
		}, "top", time.Unix(1e9, 0))
		if err != nil {
			t.Fatal(err)
		}
		return archive
	}
	archive := pack(0o600, time.Now())
	if !bytes.Equal(archive, pack(0o777, time.Time{})) {
		t.Error("the archive depends on the files' modes or times")
	}
	unzipped, err := gzip.NewReader(bytes.NewReader(archive))
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for r := tar.NewReader(unzipped); ; {
		header, err := r.Next()
		if err == io.EOF {
			break
		} else if err != nil {
			t.Fatal(err)
		}
		data, _ := io.ReadAll(r)
		got = append(got, fmt.Sprintf("%s %o %q", header.Name, header.Mode, data))
	}
	want := []string{`top/ 755 ""`, `top/gavel 755 "binary"`, `top/man/ 755 ""`, `top/man/gavel.1 644 "page"`}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCheck(t *testing.T) {
	for _, c := range []struct {
		version, target string
		ok              bool
	}{
		{"v1.0.0-3-gabc-dirty", "linux/arm64", true},
		{"release/1", "linux/arm64", false},
		{"v1 beta", "linux/arm64", false},
		{"v1.0.0", "linux", false},
	} {
		r := release{version: c.version, targets: []string{c.target}}
		if err := r.check(); (err == nil) != c.ok {
			t.Errorf("%q for %q: %v", c.version, c.target, err)
		}
	}
}
