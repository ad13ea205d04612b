package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// Backup makes dir a data folder that holds the store in from as it is at one
// moment. A server may go on using that store. It overwrites no other store.
func Backup(from, dir string) error {
	path := filepath.Join(dir, FileName)
	if _, err := os.Lstat(path); err == nil {
		return Refusal(path + " exists\n  hint: name a new folder for each backup")
	}
	source := filepath.Join(from, FileName)
	// No migration here: a backup is what one takes before an upgrade.
	live := connect(source, 1)
	defer live.db.Close()
	partial := path + ".partial"
	os.Remove(partial)
	if err := create(partial); err != nil {
		return err
	}
	defer os.Remove(partial)
	if _, err := live.db.Exec("VACUUM INTO ?", partial); err != nil {
		return fmt.Errorf("copying %s to %s: %w", source, path, err)
	}
	copied, err := os.Open(partial)
	if err != nil {
		return err
	}
	if err := errors.Join(copied.Sync(), copied.Close()); err != nil {
		return err
	}
	return os.Rename(partial, path)
}
