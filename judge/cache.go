package judge

import (
	"github.com/gavel/gavel/internal/each"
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
	for _, kind := range each.Group(items, func(item cache.Item) string { return item.Kind }) {
		usage.Kinds = append(usage.Kinds, CacheKind{Name: kind[0].Kind, Entries: len(kind), Bytes: cache.Size(kind)})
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
