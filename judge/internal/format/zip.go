package format

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/archive"
	"github.com/gavel/gavel/judge/internal/blob"
	"github.com/gavel/gavel/judge/internal/cache"
	"github.com/gavel/gavel/judge/internal/spec"
)

var zipLimits = archive.Limits{Entries: 200_000, Bytes: 16 << 30}

func isZip(path string) bool {
	info, err := os.Stat(path)
	extension := strings.ToLower(filepath.Ext(path))
	return err == nil && info.Mode().IsRegular() && (extension == ".zip" || extension == ".kpp")
}

// loadZip unpacks into the default cache, where the files stay while the problem does.
func loadZip(zip string) (*spec.Problem, error) {
	info, err := os.Stat(zip)
	if err != nil {
		return nil, err
	}
	sum, err := blob.Blob{Path: zip, Size: info.Size()}.Sum()
	if err != nil {
		return nil, &spec.Fault{What: err.Error()}
	}
	c, err := cache.Open("")
	if err != nil {
		return nil, err
	}
	defer c.Close()
	defer c.Hold()()
	root, err := c.Entry(context.Background(), "packages", cache.StableKey(sum), func(dir string) error { return archive.Unzip(zip, dir, zipLimits) })
	if err != nil {
		return nil, err
	}
	dir, err := problemIn(root, zip)
	if err != nil {
		return nil, err
	}
	f := formatOf(dir, true)
	p, err := f.load(filepath.Join(dir, f.file), zip)
	if err != nil {
		return nil, err
	}
	slug := strings.TrimSuffix(filepath.Base(zip), filepath.Ext(zip))
	if p.Title == p.Slug {
		p.Title = slug
	}
	p.Slug = slug
	p.Pin, err = cache.Pin(root)
	return p, err
}

// problemIn returns the folder of the only problem in an unpacked zip.
func problemIn(root, zip string) (string, error) {
	if formatOf(root, true) != nil {
		return root, nil
	}
	entries, err := os.ReadDir(root)
	entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool { return formatOf(filepath.Join(root, e.Name()), true) == nil })
	switch {
	case err != nil:
		return "", err
	case len(entries) == 0:
		return "", &spec.Fault{Where: zip, What: "there is no problem.yaml in it", Hint: "a zip is a problem only if it holds an ICPC package"}
	case len(entries) > 1:
		return "", &spec.Fault{Where: zip, What: fmt.Sprintf("it holds %d packages", len(entries)), Hint: "unpack it into cases/, or zip each package alone"}
	}
	return filepath.Join(root, entries[0].Name()), nil
}
