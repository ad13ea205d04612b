// Package files answers simple questions about paths. Symbolic links are
// followed, and a path that cannot be examined counts as absent.
package files

import "os"

// Exists reports whether path leads to a file of any kind.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func IsDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
