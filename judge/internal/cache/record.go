package cache

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
)

const recordFile = "record.json"

// Record is Entry for a fill that also has a value to keep, as JSON.
func Record[T any](ctx context.Context, c *Cache, kind string, key Key, fill func(dir string) (T, error)) (value T, dir string, err error) {
	dir, err = c.Entry(ctx, kind, key, func(dir string) error {
		value, err := fill(dir)
		if err != nil {
			return err
		}
		data, err := json.Marshal(value)
		if err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(dir, recordFile), data, 0o644)
	})
	if err != nil {
		return value, "", err
	}
	data, err := os.ReadFile(filepath.Join(dir, recordFile))
	if err == nil {
		err = json.Unmarshal(data, &value)
	}
	return value, dir, err
}
