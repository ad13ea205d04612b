// Package blob holds inputs, outputs and answers of any size in bounded memory.
package blob

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
)

// Blob is bytes that do not change: the file at Path where that is set, or Data.
type Blob struct {
	Path string
	Data []byte
	Size int64
	// Hash is the SHA-256 in hex. The blob of a Spool has none.
	Hash string
}

// Of returns data as a blob with its hash.
func Of(data []byte) Blob {
	sum := sha256.Sum256(data)
	return Blob{Data: data, Size: int64(len(data)), Hash: hex.EncodeToString(sum[:])}
}

func (b Blob) Read(use func(*io.SectionReader) error) error {
	if b.Path == "" {
		return use(io.NewSectionReader(bytes.NewReader(b.Data), 0, b.Size))
	}
	file, err := os.Open(b.Path)
	if err != nil {
		return err
	}
	defer file.Close()
	return use(io.NewSectionReader(file, 0, b.Size))
}

// Head returns the first n bytes, or all if there are fewer.
func (b Blob) Head(n int64) (head []byte, err error) {
	n = min(n, b.Size)
	if b.Path == "" {
		return b.Data[:n], nil
	}
	head = make([]byte, n)
	err = b.Read(func(r *io.SectionReader) error {
		_, err := io.ReadFull(r, head)
		return err
	})
	return head, err
}

func (b Blob) Bytes() ([]byte, error) { return b.Head(b.Size) }

func (b Blob) Sum() (string, error) {
	if b.Hash != "" {
		return b.Hash, nil
	}
	hash := sha256.New()
	err := b.Read(func(r *io.SectionReader) error {
		_, err := io.CopyBuffer(hash, r, make([]byte, min(b.Size+1, copyBuffer)))
		return err
	})
	return hex.EncodeToString(hash.Sum(nil)), err
}

// MarshalText makes the content, and not where it lies, the blob's part of a cache key.
func (b Blob) MarshalText() ([]byte, error) {
	sum, err := b.Sum()
	return []byte(sum), err
}

const copyBuffer = 256 << 10
