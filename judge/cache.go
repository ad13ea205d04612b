package judge

import (
	"github.com/gavel/gavel/judge/internal/cache"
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
	dir, limit, err := cache.Settings(dir)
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
	dir, _, err := cache.Settings(dir)
	if err != nil {
		return err
	}
	return cache.Clear(dir)
}
