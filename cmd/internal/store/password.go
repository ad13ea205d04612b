package store

import (
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"fmt"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"
)

const (
	minPasswordLength = 8
	maxPasswordLength = 256

	// The cost of a new hash. A stored hash names its own.
	argonKiB    = 19 * 1024
	argonPasses = 2
	argonHeader = "$argon2id$v=19$m=%d,t=%d,p=1$"
)

// hashing allows one hash at a time, which bounds the memory and the CPU that a
// flood of sign-ins can take from judging.
var hashing sync.Mutex

func derive(password string, salt []byte, kib, passes uint32) string {
	hashing.Lock()
	defer hashing.Unlock()
	// Keyboards differ in how they compose accented letters.
	key := argon2.IDKey([]byte(norm.NFC.String(password)), salt, passes, kib, 1, 32)
	encode := base64.RawStdEncoding.EncodeToString
	return fmt.Sprintf(argonHeader, kib, passes) + encode(salt) + "$" + encode(key)
}

func hashPassword(password string) (string, error) {
	if n := utf8.RuneCountInString(password); n < minPasswordLength || n > maxPasswordLength {
		return "", Refusal(fmt.Sprintf("a password has %d to %d characters", minPasswordLength, maxPasswordLength))
	}
	return saltedHash(password), nil
}

func saltedHash(password string) string {
	salt := make([]byte, 16)
	rand.Read(salt)
	return derive(password, salt, argonKiB, argonPasses)
}

func passwordMatches(hash, password string) bool {
	var kib, passes uint32
	var rest string
	if _, err := fmt.Sscanf(hash, argonHeader+"%s", &kib, &passes, &rest); err != nil {
		return false
	}
	encodedSalt, _, _ := strings.Cut(rest, "$")
	salt, err := base64.RawStdEncoding.DecodeString(encodedSalt)
	return err == nil && subtle.ConstantTimeCompare([]byte(hash), []byte(derive(password, salt, kib, passes))) == 1
}
