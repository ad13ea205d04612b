package mutant

import "strings"

// dialect is what the faults need to know of a language. The zero value suits one like C,
// but without semicolons or types.
type dialect struct {
	// swaps adds to the usual, or takes their place: each operator or word, then what it may become.
	swaps map[string][]string
	// narrower has a narrower type for each type, which may be two words.
	narrower map[string]string
	// skip is what stands in place of a dropped statement.
	skip string
	// semicolons end statements, where otherwise lines do too. Without statements, none is dropped.
	semicolons, noStatements bool
	// angles says that < and > may enclose types, and arrows that <- is one sign.
	angles, arrows bool
	// ranges says that loops count through range(from, to), and bareCalls that a method needs no parentheses.
	ranges, bareCalls bool
	// prefix says that operators follow an opening parenthesis, and shell that they work only
	// within two.
	prefix, shell bool
	foldCase      bool
	// macros are split without a grammar, so a character in one is no String.
	macros bool
}

// swaps reads entries such as "<: <= >", with commas between them.
func swaps(entries string) map[string][]string {
	table := map[string][]string{}
	for entry := range strings.SplitSeq(entries, ",") {
		from, to, _ := strings.Cut(entry, ":")
		table[strings.TrimSpace(from)] = strings.Fields(to)
	}
	return table
}

var usualSwaps = swaps(`<: <= >, <=: < >=, >: >= <, >=: > <=, ==: !=, !=: ==, ===: !==, !==: ===,
	+: -, -: +, *: +, /: *, %: /, **: *, +=: -= =, -=: +=, *=: +=, /=: *=, %=: /=, |=: =, ^=: |=, ++: --, --: ++,
	<<: >>, >>: <<, &: |, |: &, ^: |, &&: ||, ||: &&, and: or, or: and, min: max, max: min, Min: Max, Max: Min,
	true: false, false: true, break: continue, continue: break, floor: ceil, ceil: floor`)

var (
	cTypes = map[string]string{
		"long long": "int", "long long int": "int", "long int": "int", "long": "int", "int64_t": "int32_t", "uint64_t": "uint32_t",
		"__int128": "long long", "__int128_t": "long long", "long double": "double", "double": "float",
		"ll": "int", "LL": "int", "lli": "int", "ull": "unsigned", "i64": "int", "u64": "unsigned", "int64": "int",
	}
	javaTypes   = map[string]string{"long": "int", "ulong": "uint", "double": "float"}
	kotlinTypes = map[string]string{"Long": "Int", "LongArray": "IntArray", "toLong": "toInt", "Double": "Float", "toDouble": "toFloat"}
)

// dialectOf takes the name that package lex has for a language.
func dialectOf(language string) dialect {
	switch language {
	case "C", "C++":
		return dialect{narrower: cTypes, semicolons: true, angles: true, macros: true}
	case "Java", "C#", "D":
		return dialect{narrower: javaTypes, semicolons: true, angles: true}
	case "Rust":
		return dialect{
			narrower:   map[string]string{"i128": "i64", "u128": "u64", "i64": "i32", "u64": "u32", "f64": "f32"},
			semicolons: true, angles: true, swaps: swaps("..: ..=, ..=: .., |:"),
		}
	case "Go":
		return dialect{narrower: map[string]string{"int64": "int32", "uint64": "uint32", "int": "int32", "float64": "float32"}, arrows: true}
	case "Kotlin":
		return dialect{narrower: kotlinTypes, angles: true, skip: "Unit", swaps: swaps("..: until, until: .., minOf: maxOf, maxOf: minOf")}
	case "Scala":
		return dialect{narrower: kotlinTypes, arrows: true, skip: "()", swaps: swaps("to: until, until: to")}
	case "JavaScript", "TypeScript":
		return dialect{narrower: map[string]string{"BigInt": "Number", "Float64Array": "Int32Array"}, angles: language == "TypeScript", skip: "void 0"}
	case "Python":
		return dialect{
			narrower: map[string]string{"int64": "int32"}, skip: "pass", ranges: true,
			swaps: swaps("//: / *, /: //, %: //, %=: //=, //=: *=, True: False, False: True, any: all, all: any, bisect_left: bisect_right, bisect_right: bisect_left"),
		}
	case "Ruby":
		return dialect{skip: "nil", bareCalls: true, swaps: swaps("..: ..., ...: .., |:, <<:, break: next, next: break")}
	case "Perl":
		return dialect{semicolons: true, swaps: swaps("eq: ne, ne: eq, lt: le, le: lt, gt: ge, ge: gt, last: next, next: last")}
	case "PHP":
		return dialect{semicolons: true}
	case "Lua":
		return dialect{swaps: swaps("==: ~=, ~=: ==, //: / *, ^: *, break:")}
	case "MiniScript":
		return dialect{skip: "0", swaps: swaps("^: *")}
	case "Bash":
		return dialect{shell: true, skip: ":", swaps: swaps("-lt: -le -gt, -le: -lt -ge, -gt: -ge -lt, -ge: -gt -le, -eq: -ne, -ne: -eq")}
	case "ObjectPascal":
		return dialect{
			narrower:   map[string]string{"int64": "longint", "qword": "longword", "longint": "smallint", "double": "single", "extended": "single"},
			semicolons: true, foldCase: true, swaps: swaps("=: <>, <>: =, div: mod, mod: div, inc: dec, dec: inc, ^:"),
		}
	case "Haskell":
		return dialect{
			narrower: map[string]string{"Integer": "Int", "Int64": "Int32", "Double": "Float"}, noStatements: true, arrows: true,
			swaps: swaps("==: /=, /=: ==, div: mod, mod: div, True: False, False: True, minimum: maximum, maximum: minimum, ^: *, |:, ++:, >>:"),
		}
	case "OCaml":
		return dialect{noStatements: true, arrows: true, swaps: swaps("<>: =, +.: -., -.: +., *.: +., /.: *., mod: /, incr: decr, decr: incr, |:, ^:")}
	case "Common Lisp":
		return dialect{noStatements: true, prefix: true, foldCase: true, swaps: swaps("=: /=, /=: =, 1+: 1-, 1-: 1+, incf: decf, decf: incf, floor: ceiling, mod: floor")}
	case "Prolog":
		return dialect{noStatements: true, swaps: map[string][]string{
			"<": {"=<", ">"}, "=<": {"<", ">="}, ">=": {">", "=<"}, "=:=": {`=\=`}, `=\=`: {"=:="}, "==": {`\==`}, `\==`: {"=="}, "//": {"*"}, "mod": {"//"}, "|": nil,
		}}
	}
	return dialect{}
}

func (d dialect) swapsOf(text string) []string {
	if own, ok := d.swaps[text]; ok {
		return own
	}
	return usualSwaps[text]
}
