package value

import (
	"encoding/binary"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge/problem"
)

func wired(tag byte, word uint64, rest ...string) string {
	return string(binary.LittleEndian.AppendUint64([]byte{tag}, word)) + strings.Join(rest, "")
}

var results = []struct {
	t          problem.Type
	wire, want string
}{
	{problem.Float, wired('i', 3), "3"},
	{problem.Int, wired('i', 1<<31), "returned 2147483648, not an int of 32 bits"},
	{problem.Float, wired('f', math.Float64bits(math.NaN())), "returned NaN, not a finite float"},
	{problem.Bool, wired('i', 1), "returned the integer 1, not a bool"},
	{problem.String, wired('s', 1, "\xff"), "returned text that is not valid Unicode, not a string"},
	{problem.Int, wired('x', 3, "a\nb"), "returned a b, not an int"},
	{"list<grid>", wired('l', 1, wired('l', 2, wired('s', 0), wired('b', 0))), "returned false at [0][1], not a string"},
	{"list<int>", wired('l', 1<<61), errGarbled.Error()},
	{problem.Int, wired('i', 1) + wired('i', 2), errGarbled.Error()},
	{"list<long>", "M(\x02\x00\x00\x00i\xff\xff\xff\xffl\xfe\xff\xff\xff\x01\x00\x02\x00", "[-1 -65537]"},
	{problem.Int, "", ErrNoResult.Error()},
}

func TestDecodeResult(t *testing.T) {
	for _, c := range results {
		value, err := mustParse(string(c.t)).DecodeResult([]byte(c.wire))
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
			if value, err := mustParse(string(c.t)).DecodeResult(wire); (value == nil) == (err == nil) || err != nil && strings.Contains(err.Error(), "\n") {
				t.Errorf("%s: %v, %q", c.t, value, err)
			}
		}
	})
}
