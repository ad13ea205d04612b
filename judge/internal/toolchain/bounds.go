package toolchain

import (
	"bytes"
	"strconv"
)

// foldBounds lets GCC build an array outside a function whose length is a const
// variable. Clang does, and courses that use it hand out such code. In the lines that
// GCC refused it writes the variable's value for its name, and reports whether it did.
func (j *job) foldBounds(refusal string) (folded bool) {
	for _, place := range compiled(`(?m)^(.+?):(\d+):\d+: error: variably modified .* at file scope`).FindAllStringSubmatch(refusal, -1) {
		name := place[1]
		number, _ := strconv.Atoi(place[2])
		lines := bytes.SplitAfter(j.files[name], []byte("\n"))
		if number < 1 || number > len(lines) {
			continue
		}
		values := map[string][]byte{}
		fold := func(text []byte) []byte {
			return compiled(`\b[A-Za-z_]\w*`).ReplaceAllFunc(text, func(word []byte) []byte {
				// Values that are made of others could double in length with each.
				if value, ok := values[string(word)]; ok && len(value) < 200 {
					folded = true
					return value
				}
				return word
			})
		}
		for _, constant := range compiled(`(?m)^(?:static +)?((?:\w+ +)*?const +(?:\w+ +)*)(\w+) *=([^;,{\n]+);`).FindAllSubmatch(j.code(name), -1) {
			values[string(constant[2])] = bytes.Join([][]byte{[]byte("(("), constant[1], []byte(")("), fold(constant[3]), []byte("))")}, nil)
		}
		lines[number-1] = compiled(`\[[^\]]*\]`).ReplaceAllFunc(lines[number-1], fold)
		j.files[name] = bytes.Join(lines, nil)
	}
	return folded
}
