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
