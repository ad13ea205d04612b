package cache

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"github.com/gavel/gavel/judge/internal/spec"
)

// OpenUsers is Open with the user's Settings.
func OpenUsers(given string) (*Cache, error) {
	dir, limit, err := Settings(given)
	if err != nil {
		return nil, err
	}
	c, err := Open(dir)
	if err == nil {
		c.Limit = limit
	}
	return c, err
}

// Settings returns the cache folder, which is given or else the default, and its limit.
func Settings(given string) (dir string, limit int64, err error) {
	if dir = cmp.Or(given, os.Getenv("GAVEL_CACHE")); dir == "" {
		user, err := os.UserCacheDir()
		if err != nil {
			return "", 0, fmt.Errorf("find a cache folder: %w\n  hint: set GAVEL_CACHE", err)
		}
		dir = filepath.Join(user, "gavel")
	}
	setting := os.Getenv("GAVEL_CACHE_MIB")
	if setting == "" {
		return dir, DefaultLimit, nil
	}
	mib, err := strconv.ParseUint(setting, 10, 32)
	if err != nil {
		return "", 0, &spec.Fault{Where: "GAVEL_CACHE_MIB", What: fmt.Sprintf("%q is not a size", setting), Hint: "give a whole number of MiB, such as 4096"}
	}
	return dir, int64(mib) << 20, nil
}
