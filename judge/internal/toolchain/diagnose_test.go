package toolchain

import "testing"

func TestUnusualFailures(t *testing.T) {
	for _, c := range []struct{ language, source, want string }{
		{"python", "class Boom(Exception): pass\ntry: 1 / 0\nexcept Exception: raise Boom()", "Boom (solution.py line 3)"},
		{"python", "import threading\nthreading.Thread(target=lambda: [][0]).start()", "IndexError: list index out of range (solution.py line 2)"},
		{"python", "import json\njson.loads('')", "json.decoder.JSONDecodeError: Expecting value: line 1 column 1 (char 0) (solution.py line 2)"},
		{"javascript", "\nthrow 'boom'", "boom (solution.js line 2)"},
		{"java", "class A { public static void main(String[] a) {\nnew Thread(null, () -> Integer.parseInt(\"x\"), \"deep\", 1 << 26).start(); } }",
			`java.lang.NumberFormatException: For input string: "x" (solution.java line 2)`},
	} {
		t.Run(c.language, func(t *testing.T) {
			b := benchFor(t, c.language)
			got := b.run(b.build(Request{Source: tree{"a": c.source}.source(c.language)}), nil)
			if got.Summary != c.want || !got.Crashed || got.OK() != got.Failed {
				t.Errorf("got %+v, want %s", got, c.want)
			}
		})
	}
}
