package archive

import (
	"archive/zip"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"

	"github.com/gavel/gavel/internal/lazy"
)

const (
	maxDepth     = 64
	maxNameBytes = 255
)

// storedName returns an entry's name as UTF-8, and whether its encoding was guessed.
func storedName(f *zip.File, names encoding.Encoding) (name string, guessed bool) {
	if name, ok := unicodePath(f); ok {
		return name, false
	}
	// The lack of the format's flag for UTF-8 proves nothing: macOS leaves it out.
	if utf8.ValidString(f.Name) && (names == nil || !f.NonUTF8) {
		return f.Name, false
	}
	return DecodeName(f.Name, names), names == nil
}

// DecodeName reads a name that is not UTF-8, in an encoding that is nil if unknown.
func DecodeName(raw string, names encoding.Encoding) string {
	if names != nil {
		name, _ := names.NewDecoder().String(raw) // a byte that does not fit becomes U+FFFD
		return name
	}
	// The format says code page 437. 850 has the same letters, and adds those that
	// Windows writes in western Europe. Every byte decodes.
	name, _ := charmap.CodePage850.NewDecoder().String(raw)
	return secondByte().ReplaceAllStringFunc(name, lookAlikes.Replace)
}

var (
	// In Big5, GBK and Shift JIS the second byte of a character may be one that
	// would otherwise end a folder's name or mark an editor's backup.
	secondByte = lazy.Regexp(`[^[:ascii:]][\\~]`)
	lookAlikes = strings.NewReplacer(`\`, "⧵", "~", "∼")
)

// unicodePath reads Info-ZIP's extra field: a version, the CRC of the legacy name
// that it stands for, and the name in UTF-8.
func unicodePath(f *zip.File) (string, bool) {
	const unicodePathID = 0x7075
	le := binary.LittleEndian
	for extra := f.Extra; len(extra) >= 4; {
		id, end := le.Uint16(extra), 4+int(le.Uint16(extra[2:]))
		if end > len(extra) {
			break
		}
		if field := extra[4:end]; id == unicodePathID && len(field) > 5 {
			current := le.Uint32(field[1:]) == crc32.ChecksumIEEE([]byte(f.Name))
			return string(field[5:]), current && utf8.Valid(field[5:])
		}
		extra = extra[end:]
	}
	return "", false
}

var (
	absolute = lazy.Regexp(`^(?:[A-Za-z]:)?/`)
	// Look-alikes, so that the name is one element, and does not pass for a hidden file.
	flatten = strings.NewReplacer("/", "∕", "..", "‥", "\x00", "␀")
)

// cleanName returns a local name for a stored one, which is "" for the zip's root.
// A refused name is flattened into one element, so that it stands by itself and is
// never taken for part of a folder that it only claims to be in.
func cleanName(stored string) (name, refused string) {
	slashed := norm.NFC.String(strings.ReplaceAll(stored, `\`, "/"))
	parts := slices.DeleteFunc(strings.Split(slashed, "/"), func(p string) bool { return p == "" || p == "." })
	switch {
	case len(parts) == 0:
		return "", ""
	case absolute().MatchString(slashed):
		refused = "has an absolute path"
	case slices.Contains(parts, ".."):
		refused = `has ".." in its path`
	case strings.Contains(slashed, "\x00"):
		refused = "has a NUL in its name"
	case len(parts) > maxDepth:
		refused = fmt.Sprintf("is more than %d folders deep", maxDepth)
	case slices.ContainsFunc(parts, func(p string) bool { return len(p) > maxNameBytes }):
		refused = fmt.Sprintf("has a name of more than %d bytes", maxNameBytes)
	default:
		return strings.Join(parts, "/"), ""
	}
	return fmt.Sprintf("%.200s", flatten.Replace(slashed)), refused
}
