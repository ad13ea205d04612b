// Package godriver calls a contestant's functions. It is built with each such
// solution, not into gavel, and must suit the oldest Go in the language table.
package godriver

import (
	"bufio"
	"fmt"
	"os"
	"reflect"
	"runtime"
	"strings"
)

// Run makes the calls on stdin and writes their results to descriptor 3. The command line
// has the signature. A missing function is nil, and a method takes its receiver first.
func Run(given ...any) {
	class, functions := parseSignature(os.Args[1:])
	unfit := ""
	for i, f := range functions {
		if given[i] != nil {
			f.bind(reflect.ValueOf(given[i]), class && i > 0)
		}
		if unfit == "" {
			unfit = f.unfit
		}
	}
	if !anyCallable(class, functions) {
		fmt.Fprintln(os.Stderr, "cannot call the function:", unfit)
		os.Exit(1)
	}
	c := caller{in: newReader(), out: writer{bufio.NewWriterSize(os.NewFile(3, "result"), 1<<16)}, class: class}
	for c.in.more() && c.call(functions[c.in.word()]) {
	}
	c.out.Flush()
	if c.exitCode != 0 {
		fmt.Fprintln(os.Stderr, c.failure)
		os.Exit(c.exitCode)
	}
}

func anyCallable(class bool, functions []*function) bool {
	for _, f := range functions {
		if f.value.IsValid() || class {
			return f.value.IsValid()
		}
	}
	return false
}

// bind takes the contestant's function if it has the problem's parameters.
func (f *function) bind(v reflect.Value, method bool) {
	t, first := v.Type(), 0
	if method {
		first = 1
	}
	if t.NumIn()-first != len(f.params) {
		f.unfit = fmt.Sprintf("it takes %d parameters, and the problem gives %d", t.NumIn()-first, len(f.params))
		return
	}
	for i, s := range f.params {
		if !s.fits(t.In(first + i)) {
			f.unfit = fmt.Sprintf("parameter %d has the type %v, which is not the problem's", i+1, t.In(first+i))
			return
		}
	}
	f.value, f.args = v, make([]reflect.Value, t.NumIn())
	f.fails = t.NumOut() > 0 && t.Out(t.NumOut()-1) == reflect.TypeOf((*error)(nil)).Elem()
}

type caller struct {
	in       *reader
	out      writer
	class    bool
	receiver reflect.Value
	// failure is what the first error would have printed, had it not been caught.
	failure  string
	exitCode int
}

// call reports whether another call may follow.
func (c *caller) call(f *function) bool {
	if !f.value.IsValid() {
		c.out.text('m', f.unfit)
		return false
	}
	first := len(f.args) - len(f.params)
	if first > 0 {
		f.args[0] = c.receiver
	}
	for i, s := range f.params {
		f.args[first+i] = reflect.New(f.value.Type().In(first + i)).Elem()
		c.in.read(f.args[first+i], s)
	}
	if c.in.wide {
		c.out.text('m', "a character does not fit in a byte: use rune")
		return false
	}
	if !c.in.more() {
		c.in.close()
		// The results so far must not be lost if this call ends the program.
		c.out.Flush()
	}
	results, ok := c.try(f)
	switch {
	case !ok:
		return first > 0
	case c.class && first == 0 && len(results) > 0:
		if c.receiver = results[0]; c.receiver.Kind() != reflect.Pointer {
			c.receiver = reflect.New(results[0].Type())
			c.receiver.Elem().Set(results[0])
		}
		fallthrough
	case f.result.kind == voidKind:
		c.out.item('n', 0)
	case f.inPlace >= 0:
		c.out.write(f.args[first+f.inPlace], f.result)
	default:
		c.out.results(results, f.result)
	}
	return true
}

// try writes a panic or an error as the call's result.
func (c *caller) try(f *function) (results []reflect.Value, ok bool) {
	defer func() {
		if cause := recover(); cause != nil {
			c.raise("panic", cause, 2, panicTrace)
		}
	}()
	if f.value.Type().IsVariadic() {
		results = f.value.CallSlice(f.args)
	} else {
		results = f.value.Call(f.args)
	}
	if last := len(results) - 1; f.fails && results[last].IsNil() {
		results = results[:last]
	} else if f.fails {
		c.raise("error", results[last].Interface(), 1, func(message string) string { return "returned an error: " + message })
		return nil, false
	}
	return results, true
}

func (c *caller) raise(name string, cause any, exitCode int, describe func(message string) string) {
	message := fmt.Sprint(cause)
	if c.out.text('e', name+"\n"+message); c.exitCode == 0 {
		c.failure, c.exitCode = describe(message), exitCode
	}
}

// panicTrace is what the runtime prints for the panic that is under way.
func panicTrace(message string) string {
	stack := make([]byte, 1<<16)
	header, frames, _ := strings.Cut(string(stack[:runtime.Stack(stack, false)]), "\n")
	_, frames, _ = strings.Cut(frames, "runtime/panic.go:")
	_, frames, _ = strings.Cut(frames, "\n")
	return "panic: " + message + "\n\n" + header + "\n" + strings.TrimSpace(frames)
}
