package slot

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"io"
	"reflect"
)

// Kind is the first byte of a message, and says what follows it.
type Kind byte

// Messages to a slot, then messages from it. Both ends are the same binary, so
// the format needs no version.
const (
	KindSetup  Kind = iota // a Setup
	KindRun                // a Request, then the bytes of its inputs
	KindCancel             // nothing

	KindReady     // nothing
	KindGroup     // the run's process group, to kill it if the slot dies
	KindStdout    // a chunk of output
	KindStderr    // a chunk of output
	KindResult    // a chunk of output
	KindOutcome   // an Outcome
	KindCancelled // nothing
	KindFailure   // the text of an error
)

const chunkSize = 64 << 10

// Wire encodes and decodes the messages at one end of the socket.
type Wire struct {
	*bufio.Reader
	// Unsent holds the queued messages, for the caller to write.
	Unsent bytes.Buffer
}

func NewWire(socket io.Reader) *Wire {
	return &Wire{Reader: bufio.NewReaderSize(socket, 2*chunkSize)}
}

// Queue adds a message to Unsent. The value is nil for a kind that has none.
func (w *Wire) Queue(kind Kind, value any) {
	message := append(w.Unsent.AvailableBuffer(), byte(kind))
	if value != nil {
		message = appendValue(message, reflect.Indirect(reflect.ValueOf(value)))
	}
	w.Unsent.Write(message)
}

func (w *Wire) queueOutput(kind Kind, chunk []byte) {
	w.Unsent.Write(binary.AppendUvarint([]byte{byte(kind)}, uint64(len(chunk))))
	w.Unsent.Write(chunk)
}

// ReadOutput returns a chunk of output, which is valid until the next read.
func (w *Wire) ReadOutput() ([]byte, error) {
	size, err := binary.ReadUvarint(w)
	if err != nil {
		return nil, err
	}
	chunk, err := w.Peek(int(size))
	_, _ = w.Discard(len(chunk)) // They are in the buffer.
	return chunk, err
}

// A value on the wire is its fields in order, as varints and counted lists. With
// encoding/gob, a short run takes 6% longer.

func appendValue(b []byte, v reflect.Value) []byte {
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			b = appendValue(b, v.Field(i))
		}
		return b
	case reflect.Slice:
		b = binary.AppendVarint(b, int64(v.Len()))
		for i := range v.Len() {
			b = appendValue(b, v.Index(i))
		}
		return b
	case reflect.String:
		return append(binary.AppendVarint(b, int64(v.Len())), v.String()...)
	case reflect.Bool:
		if v.Bool() {
			return binary.AppendVarint(b, 1)
		}
		return binary.AppendVarint(b, 0)
	}
	return binary.AppendVarint(b, v.Int())
}

func (w *Wire) Decode(pointer any) error { return w.decode(reflect.ValueOf(pointer).Elem()) }

func (w *Wire) decode(v reflect.Value) (err error) {
	if v.Kind() == reflect.Struct {
		for i := 0; i < v.NumField() && err == nil; i++ {
			err = w.decode(v.Field(i))
		}
		return err
	}
	n, err := binary.ReadVarint(w)
	switch {
	case err != nil:
	case v.Kind() == reflect.Slice:
		v.Grow(int(n))
		v.SetLen(int(n))
		for i := 0; i < v.Len() && err == nil; i++ {
			err = w.decode(v.Index(i))
		}
	case v.Kind() == reflect.String:
		text := make([]byte, n)
		_, err = io.ReadFull(w, text)
		v.SetString(string(text))
	case v.Kind() == reflect.Bool:
		v.SetBool(n != 0)
	default:
		v.SetInt(n)
	}
	return err
}
