package toolchain

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge/internal/toolchain/classfile"
)

func TestSmallJVMIsOnlyForProgramsThatCannotNotice(t *testing.T) {
	b := benchFor(t, "java")
	// One compilation for all: each class is named for whether it fits.
	const source = `import java.util.*;
class Main {
    public static void main(String[] args) throws Exception {
        System.out.printf(Locale.US, "%,.1f %tB %s %d%n", new Scanner("1,234.5").nextDouble(), 40 * 86400000L,
            java.text.NumberFormat.getCurrencyInstance().format(1.5), "é".getBytes("IBM037").length);
    }
}
`
	const demanding = `
class Awt { void f(java.awt.Point p) {} }
class German { Object o = Locale.GERMANY; }
class Tagged { Object o = Locale.forLanguageTag("de"); }
class Named { Object f() throws Exception { return Class.forName("java.awt.Point"); } }
class Reflected { Object o = Main.class.getFields(); }
class Dated { Object o = new Date(); }
class Timed { Object o = java.time.LocalDate.MIN; }
class Spawning { void f() throws Exception { Runtime.getRuntime().exec("java"); } }
`
	var whole string
	for text, small := range map[string]bool{source: true, source + demanding: false} {
		p := b.build(Request{Source: tree{"Main.java": text}.source("java")})
		if java := p.Command(testLimits).Args[0]; strings.HasPrefix(java, b.cache.Dir()) != small {
			t.Errorf("small is %v, and it runs on %s", small, java)
		}
		if got := b.run(p, nil); got.stdout != "1,234.5 February $1.50 1\n" {
			t.Errorf("small is %v, and it printed %q\n%s", small, got.stdout, got.Stderr)
		}
		if !small {
			whole = p.vars["{out}"][0]
		}
	}
	fitting := must((&job{out: whole}).classes(func(_ string, class classfile.Class) bool { return fitsSmallJVM(class) }))
	if len(fitting) != 1 || len(must(filepath.Glob(whole+"/*.class"))) != 9 {
		t.Errorf("%v fit, want Main alone of nine", fitting)
	}
}
