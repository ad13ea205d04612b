// Package checktestdata runs scripts in DOMjudge's checktestdata language, which
// many ICPC packages use to describe a valid input.
//
// A script is compiled to closures. Inside the package an error travels as a panic
// with a scriptError or a rejection, which Parse and Validate recover.
package checktestdata

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
)

// A script is not sandboxed, so these bound what it can take.
const (
	maxScript  = 1 << 20
	maxNesting = 200
	// maxBits bounds a number, and with it the time of one operation.
	maxBits = 1 << 20
	// maxToken bounds how far one command looks ahead in the input.
	maxToken = 64 << 20
	// maxMemory bounds the variables together, by an estimate of their size.
	maxMemory = 1 << 30
)

// Script is a parsed script. It is safe for concurrent use.
type Script struct {
	source []byte
	body   command
	// variables counts the names that it uses.
	variables int
}

// scriptError is a mistake of the script, or whatever else keeps it from finishing.
type scriptError struct{ error }

// rejection says why the input is not valid.
type rejection string

func failf(format string, args ...any) { panic(scriptError{fmt.Errorf(format, args...)}) }

// catch runs do, and places an error at the line of the script that it had reached.
func catch(line *int, do func()) (reason string, err error) {
	defer func() {
		switch caught := recover().(type) {
		case nil:
		case rejection:
			reason = string(caught)
		case scriptError:
			err = fmt.Errorf("line %d of the script: %w", *line, caught.error)
		default:
			panic(caught)
		}
	}()
	do()
	return "", nil
}

// Parse compiles a script. Its error names the line of the first mistake.
func Parse(source []byte) (*Script, error) {
	if len(source) > maxScript {
		return nil, fmt.Errorf("the script is larger than the limit of %d MiB", maxScript>>20)
	}
	p := &parser{lexer: lexer{source: string(source), line: 1}, slots: map[string]int{}}
	var body command
	if _, err := catch(&p.line, func() { body = p.script() }); err != nil {
		return nil, err
	}
	return &Script{source, body, len(p.slots)}, nil
}

// MarshalJSON writes the source, so that a script can be part of a cache key.
func (s *Script) MarshalJSON() ([]byte, error) { return json.Marshal(s.source) }

// Validate returns why the input is not valid, starting with its line, or "" for a
// valid one. An error says nothing of the input: the script went wrong or hit a
// limit, reading failed, or the context ended.
func (s *Script) Validate(ctx context.Context, input io.Reader) (reason string, err error) {
	r := &run{ctx: ctx, source: input, inputLine: 1, variables: make([]variable, s.variables)}
	return catch(&r.scriptLine, func() { s.body(r) })
}

// run is the state of one call of Validate.
type run struct {
	ctx        context.Context
	scriptLine int
	variables  []variable
	memory     int

	source io.Reader
	// ahead holds what has been read of the input but not yet matched.
	ahead []byte
	ended bool
	// inputLine is the line of the next byte, and matchedLine that of the one before.
	inputLine, matchedLine int
}

func (r *run) checkContext() {
	if err := r.ctx.Err(); err != nil {
		panic(scriptError{err})
	}
}
