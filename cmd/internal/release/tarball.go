package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"io/fs"
	"path"
	"time"
)

// tarball packs the stage into a folder called top. The archive does not depend on the
// builder's user, umask or clock.
func tarball(stage fs.FS, top string, date time.Time) ([]byte, error) {
	var b bytes.Buffer
	zipped := gzip.NewWriter(&b)
	w := tar.NewWriter(zipped)
	err := fs.WalkDir(stage, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		header := &tar.Header{Name: path.Join(top, name), Mode: 0o755, ModTime: date}
		if entry.IsDir() {
			header.Typeflag, header.Name = tar.TypeDir, header.Name+"/"
			return w.WriteHeader(header)
		}
		data, err := fs.ReadFile(stage, name)
		if err != nil {
			return err
		}
		if header.Size = int64(len(data)); name != "gavel" {
			header.Mode = 0o644
		}
		if err := w.WriteHeader(header); err != nil {
			return err
		}
		_, err = w.Write(data)
		return err
	})
	err = errors.Join(err, w.Close(), zipped.Close())
	return b.Bytes(), err
}
