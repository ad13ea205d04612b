package judge

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"github.com/gavel/gavel/judge/internal/cache"
	"github.com/gavel/gavel/judge/internal/spec"
)

// CacheUsage is what a cache folder holds.
type CacheUsage struct {
	Dir string
	// Limit is the size, in bytes, above which the least recently used entries go.
	// $GAVEL_CACHE_MIB sets it.
	Limit int64
	Kinds []CacheKind
}

// CacheKind is what a cache holds of one kind of entry, such as builds.
type CacheKind struct {
	Name    string
	Entries int
	Bytes   int64
}

// MeasureCache sizes the cache in dir, which defaults as Options.CacheDir does.
func MeasureCache(dir string) (CacheUsage, error) {
	dir, limit, err := cacheSettings(dir)
	if err != nil {
		return CacheUsage{}, err
	}
	items, err := cache.List(dir)
	usage := CacheUsage{Dir: dir, Limit: limit}
	for i, item := range items {
		if i == 0 || item.Kind != items[i-1].Kind {
			usage.Kinds = append(usage.Kinds, CacheKind{Name: item.Kind})
		}
		kind := &usage.Kinds[len(usage.Kinds)-1]
		kind.Entries++
		kind.Bytes += item.Size
	}
	return usage, err
}

// ClearCache empties the cache in dir. It refuses while a judge is using it.
func ClearCache(dir string) error {
	dir, _, err := cacheSettings(dir)
	if err != nil {
		return err
	}
	return cache.Clear(dir)
}

func openCache(dir string) (*cache.Cache, error) {
	dir, limit, err := cacheSettings(dir)
	if err != nil {
		return nil, err
	}
	c, err := cache.Open(dir)
	if err != nil {
		return nil, err
	}
	c.Limit = limit
	return c, nil
}

func cacheSettings(given string) (dir string, limit int64, err error) {
	if dir = cmp.Or(given, os.Getenv("GAVEL_CACHE")); dir == "" {
		user, err := os.UserCacheDir()
		if err != nil {
			return "", 0, fmt.Errorf("find a cache folder: %w\n  hint: set GAVEL_CACHE", err)
		}
		dir = filepath.Join(user, "gavel")
	}
	setting := os.Getenv("GAVEL_CACHE_MIB")
	if setting == "" {
		return dir, cache.DefaultLimit, nil
	}
	mib, err := strconv.ParseUint(setting, 10, 32)
	if err != nil {
		return "", 0, &spec.Fault{Where: "GAVEL_CACHE_MIB", What: fmt.Sprintf("%q is not a size", setting), Hint: "give a whole number of MiB, such as 4096"}
	}
	return dir, int64(mib) << 20, nil
}
