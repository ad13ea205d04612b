// Package godriver calls a contestant's function. It is built with each such
// function, not into gavel, and must suit the oldest Go in the language table.
package godriver

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"os"
	"reflect"
	"strconv"
	"syscall"
)

// Call calls the function with the arguments on stdin and writes its result to
// descriptor 3. The command line has the result's depth and the parameters' types.
func Call(function any) {
	f, kinds := reflect.ValueOf(function), os.Args[2:]
	if f.Type().NumIn() != len(kinds) {
		refuse("it takes %d parameters, and the problem gives %d", f.Type().NumIn(), len(kinds))
	}
	args := make([]reflect.Value, len(kinds))
	for i, kind := range kinds {
		t := f.Type().In(i)
		if !fits(t, kind) {
			refuse("parameter %d has the type %v, which is not the problem's", i+1, t)
		}
		args[i] = reflect.New(t).Elem()
	}
	if !readArguments(args) {
		return
	}
	results := f.Call(args)
	if len(results) == 2 && f.Type().Out(1) == reflect.TypeOf((*error)(nil)).Elem() {
		if !results[1].IsNil() {
			fmt.Fprintln(os.Stderr, results[1].Interface())
			os.Exit(1)
		}
		results = results[:1]
	}
	out := writer{bufio.NewWriterSize(os.NewFile(3, "result"), 1<<16)}
	switch len(results) {
	case 0:
		out.text('x', "nothing")
	case 1:
		depth, _ := strconv.Atoi(os.Args[1])
		out.write(results[0], depth)
	default:
		out.text('x', "several values")
	}
	out.Flush()
}

func refuse(format string, args ...any) {
	fmt.Fprintf(os.Stderr, "cannot call the function: "+format+"\n", args...)
	os.Exit(1)
}

func fits(t reflect.Type, kind string) bool {
	switch t.Kind() {
	case reflect.Slice:
		return kind[0] == '[' && fits(t.Elem(), kind[1:])
	case reflect.Int, reflect.Int64:
		return kind == "i" || kind == "l"
	case reflect.Int32:
		return kind == "i"
	case reflect.Float64:
		return kind == "f"
	case reflect.Bool:
		return kind == "b"
	case reflect.String:
		return kind == "s"
	}
	return false
}

// readArguments reports whether there were any. The judge's stdin is a file.
func readArguments(args []reflect.Value) bool {
	size, _ := os.Stdin.Seek(0, io.SeekEnd)
	if size == 0 {
		return false
	}
	data, err := syscall.Mmap(0, 0, int(size), syscall.PROT_READ, syscall.MAP_PRIVATE)
	if err != nil {
		panic(err)
	}
	defer syscall.Munmap(data)
	in := reader{data[8:]}
	for _, arg := range args {
		in.read(arg)
	}
	return true
}

type reader struct{ rest []byte }

func (r *reader) word() uint64 {
	word := binary.LittleEndian.Uint64(r.rest)
	r.rest = r.rest[8:]
	return word
}

func (r *reader) read(into reflect.Value) {
	word := r.word()
	switch into.Kind() {
	case reflect.Slice:
		into.Grow(int(word))
		into.SetLen(int(word))
		if ints, ok := into.Addr().Interface().(*[]int); ok {
			for i := range *ints {
				(*ints)[i] = int(r.word())
			}
			return
		}
		for i := 0; i < int(word); i++ {
			r.read(into.Index(i))
		}
	case reflect.String:
		into.SetString(string(r.rest[:word]))
		r.rest = r.rest[(word+7)&^7:]
	case reflect.Float64:
		into.SetFloat(math.Float64frombits(word))
	case reflect.Bool:
		into.SetBool(word != 0)
	default:
		into.SetInt(int64(word))
	}
}

type writer struct{ *bufio.Writer }

func (w writer) item(tag byte, word uint64) {
	w.Write(binary.LittleEndian.AppendUint64(append(w.AvailableBuffer(), tag), word))
}

func (w writer) text(tag byte, text string) {
	w.item(tag, uint64(len(text)))
	w.WriteString(text)
}

func (w writer) write(v reflect.Value, depth int) {
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	switch kind := v.Kind(); {
	case v.CanInt():
		w.item('i', uint64(v.Int()))
	case v.CanUint() && v.Uint() <= math.MaxInt64:
		w.item('i', v.Uint())
	case v.CanUint():
		w.text('x', "an integer beyond 64 bits")
	case v.CanFloat():
		w.item('f', math.Float64bits(v.Float()))
	case kind == reflect.Bool && v.Bool():
		w.item('b', 1)
	case kind == reflect.Bool:
		w.item('b', 0)
	case kind == reflect.String:
		w.text('s', v.String())
	case (kind == reflect.Slice || kind == reflect.Array) && depth > 0:
		w.item('l', uint64(v.Len()))
		for i := 0; i < v.Len(); i++ {
			w.write(v.Index(i), depth-1)
		}
	case kind == reflect.Invalid:
		w.text('x', "nil")
	default:
		w.text('x', "a "+v.Type().String())
	}
}
