package cache

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"io"
	"os"
	"sync"
)

// Key names an entry by its content.
type Key string

// NewKey hashes the JSON form of the parts with the identity of the running
// binary, so that no other build of gavel finds the entry. JSON keeps neither
// unexported fields nor bytes of a string that are not UTF-8: pass those as []byte.
func NewKey(parts ...any) Key {
	return StableKey(binaryIdentity(), parts)
}

// StableKey is NewKey for what does not depend on gavel's own code.
func StableKey(parts ...any) Key {
	hash := sha256.New()
	if err := json.NewEncoder(hash).Encode(parts); err != nil {
		panic("cache: a part of a key has no JSON form: " + err.Error())
	}
	return Key(hex.EncodeToString(hash.Sum(nil)))
}

// The linker puts the build ID, a hash of the whole binary, this near its start.
const buildIDWithin = 32 << 10

var binaryIdentity = sync.OnceValue(func() string {
	path, _ := os.Executable()
	if file, err := os.Open(path); err == nil {
		defer file.Close()
		head := make([]byte, buildIDWithin)
		_, readErr := io.ReadFull(file, head)
		if size, err := file.Seek(0, io.SeekEnd); readErr == nil && err == nil {
			return string(StableKey(head, size))
		}
	}
	// A binary that cannot tell which it is shares nothing with another.
	return rand.Text()
})
