package toolchain

import (
	"encoding/binary"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge/problem"
)

func item(tag byte, word uint64, rest ...string) string {
	return string(binary.LittleEndian.AppendUint64([]byte{tag}, word)) + strings.Join(rest, "")
}

var results = []struct {
	t          problem.Type
	wire, want string
}{
	{problem.Float, item('i', 3), "3"},
	{problem.Int, item('i', 1<<31), "returned 2147483648, not an int of 32 bits"},
	{problem.Float, item('f', math.Float64bits(math.NaN())), "returned NaN, not a finite float"},
	{problem.Bool, item('i', 1), "returned the integer 1, not a bool"},
	{problem.String, item('s', 1, "\xff"), "returned text that is not valid Unicode, not a string"},
	{problem.Int, item('x', 3, "a\nb"), "returned a b, not an int"},
	{"list<grid>", item('l', 1, item('l', 2, item('s', 0), item('b', 0))), "returned false at [0][1], not a string"},
	{"list<int>", item('I', 1<<61), errGarbled.Error()},
	{problem.Int, item('i', 1) + item('i', 2), errGarbled.Error()},
	{problem.Int, "", ErrNoResult.Error()},
}

func TestDecodeResult(t *testing.T) {
	for _, c := range results {
		value, err := DecodeResult(c.t, []byte(c.wire))
		if err != nil {
			value = err
		}
		if got := fmt.Sprint(value); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func FuzzDecodeResult(f *testing.F) {
	for _, c := range results {
		f.Add([]byte(c.wire))
	}
	f.Fuzz(func(t *testing.T, wire []byte) {
		for _, c := range results {
			if value, err := DecodeResult(c.t, wire); (value == nil) == (err == nil) || err != nil && strings.Contains(err.Error(), "\n") {
				t.Errorf("%s: %v, %q", c.t, value, err)
			}
		}
	})
}
