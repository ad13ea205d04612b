package judge

import "github.com/gavel/gavel/judge/internal/toolchain"

// Example returns a program that adds two integers, for a problem in the style
// "stdio" or "function". It reports whether the language has one.
func (l Language) Example(style string) (File, bool) {
	if style == "function" && !l.Functions {
		return File{}, false
	}
	return toolchain.Example(style, l.Extensions)
}
