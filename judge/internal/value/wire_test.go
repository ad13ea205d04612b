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
	{"bigint", "Ml\xfb\xff\xff\xff\x00\x00\x00\x00\x00\x00\x00\x00\x00\x04", "-1180591620717411303424"},
	{"list<Point>", wired('l', 1, wired('l', 2, wired('i', 1), wired('n', 0))), "returned null at [0].y, not an int"},
	{"tuple<int,int>", wired('l', 1, wired('i', 1)), "returned a list of 1, not a tuple<int,int>"},
	{"set<char>", wired('l', 2, wired('r', 'a'), wired('s', 1, "a")), `returned "a" twice, not a set<char>`},
	{"map<int,int>", wired('l', 1, wired('l', 2, wired('s', 1, "a"), wired('i', 1))), `returned the string "a" as a key, not an int`},
	{"bintree<int>", wired('t', 0, wired('i', 1), wired('n', 0), wired('i', 2), wired('n', 0), wired('n', 0)), "[1 <nil> 2]"},
	{"bintree<int>", wired('t', 0, wired('i', 1), wired('n', 0)), errGarbled.Error()},
	{"list<linked<int>>", wired('l', 1, wired('c', 0)), "returned a structure with a cycle at [0]: its nodes lead back to an earlier one"},
	{problem.Int, wired('e', 12, "A B\nno\n such"), "A: no such"},
	{problem.Int, "", ErrNoResult.Error()},
}

func decodeResult(returns problem.Type, wire []byte) (Value, error) {
	s := must(NewSignature(&problem.Problem{Records: records, Functions: []problem.Signature{{Name: "f", Returns: returns}}}))
	results, err := s.DecodeResults(s.Calls(nil), wire)
	if err != nil {
		return nil, err
	}
	return results[0], nil
}

func TestDecodeResult(t *testing.T) {
	for _, c := range results {
		value, err := decodeResult(c.t, []byte(c.wire))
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
			if value, err := decodeResult(c.t, wire); value != nil && err != nil || err != nil && strings.Contains(err.Error(), "\n") {
				t.Errorf("%s: %v, %q", c.t, value, err)
			}
		}
	})
}
