package toolchain

import (
	"cmp"
	"context"
	"maps"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/mod/sumdb/dirhash"

	"github.com/gavel/gavel/judge/internal/cache"
	"github.com/gavel/gavel/judge/internal/sandbox"
)

// Program is a build that is ready to run. It is safe for concurrent use.
type Program struct {
	// Warnings is what the compiler said of the source. See Builder.OwnNames.
	Warnings string

	lang  *Language
	key   cache.Key
	cache *cache.Cache
	vars  variables
	// options go just after the run command's program, and args at its end.
	options, args []string
	env           []string
	readable      []string
	files         []sandbox.File
	out           string
	scrubber      *scrubber
	errors        []string
	// optionsMemory, where set, is the only memory limit that the options suit.
	optionsMemory        int64
	children, forkServer bool
	// oversized says that it has huge static arrays, past the memory limit.
	oversized bool
	// voidMain says that its main returns no exit code.
	voidMain func() bool
	forInput func(context.Context, Runner, []byte) (*Program, error)
}

func (j *job) program() *Program {
	compiled := j.out != ""
	p := &Program{
		lang: j.lang, key: j.key, cache: cmp.Or(j.request.Cache, j.builder.cache), out: j.out, vars: j.vars(j.out), args: j.args, errors: j.errors,
		Warnings: strings.TrimSpace(j.Warnings), env: slices.Clone(j.lang.Env),
		voidMain:  sync.OnceValue(func() bool { return j.lang.VoidMain != "" && j.lang.VoidMain.regexp().Match(j.code(j.entry)) }),
		oversized: j.request.Memory > 0 && j.HugeArrays > j.request.Memory,
		// A compiled program keeps the data files that came with it.
		files: j.scratchFiles(func(name string) bool { return !compiled || j.own[name] != "" && !j.lang.isText(name) }),
	}
	var private []string
	if compiled {
		private = []string{j.out}
	}
	p.readable, p.scrubber = private, j.scrubber(private)
	// What starts as an executable of its own needs nothing of its compiler, unless
	// it is linked to the compiler's libraries.
	standalone := j.lang.family().standalone || slices.Contains(j.install.Link, "-static")
	if !standalone || j.lang.Run[0] != "{out}/solution" {
		p.readable = slices.Concat(private, j.install.Readable)
	}
	return p
}

// Digest is equal for builds in which the compiler wrote the same. It is "" for a program
// that runs from its source.
func (p *Program) Digest() (string, error) {
	if p.out == "" {
		return "", nil
	}
	return dirhash.HashDir(p.out, "", dirhash.Hash1)
}

func (p *Program) Command(limits sandbox.Limits, args ...string) sandbox.Command {
	vars := maps.Clone(p.vars)
	maps.Copy(vars, memoryVars(limits.Memory))
	limits.SmallStack = p.lang.SmallStack
	limits.Children = limits.Children || p.children
	run := vars.expand(p.lang.Run)
	if p.optionsMemory == 0 || p.optionsMemory == limits.Memory {
		run = withOptions(run, p.options...)
	}
	cmd := sandbox.Command{
		Args:     slices.Concat(run, p.args, args),
		Env:      vars.expand(p.env),
		Readable: slices.Clip(p.readable),
		Files:    slices.Clone(p.files),
		Limits:   limits,
	}
	if p.forkServer {
		cmd.PythonScript = len(run) - 1
	}
	return cmd
}

// memoryVars divides the memory limit for a runtime that collects garbage. Such
// a runtime fills the heap that it is given, so the heap leaves room for the
// runtime itself; and a small young generation leaves room for one huge array.
func memoryVars(limit int64) variables {
	const runtimeMiB, stackReserveMiB, largestStackMiB = 32, 24, 1024
	mib := limit >> 20
	heap := max(mib-runtimeMiB-mib/64, mib/2, 8)
	// Likewise the stack, so that the runtime reports an overflow before the kernel ends it.
	stack := min(max(mib-stackReserveMiB-mib/128, mib/2, 1), largestStackMiB)
	number := func(n int64) []string { return []string{strconv.FormatInt(n, 10)} }
	return variables{
		"{memory_mib}": number(mib), "{heap_mib}": number(heap),
		"{young_mib}": number(max(heap/12, 2)), "{stack_kib}": number(stack << 10),
		"{nursery_mib}": number(1 << (bits.Len64(uint64(max(heap/12, 4))) - 1)), // Mono's is a power of two.
	}
}

// Recheck settles a Diagnosis.CompileError. What a run prints may be forged, and
// may quote a hidden input, so the program is run once more with no input. It
// returns a *CompileError if that shows the fault too, and nil if it does not.
// Any other error is a fault of the judge. The answer is cached.
func (p *Program) Recheck(ctx context.Context, runner Runner, limits sandbox.Limits) error {
	message, _, err := cache.Record(ctx, p.cache, "builds", cache.NewKey(p.key, "recheck", limits), func(string) (string, error) {
		var stderr head
		cmd := p.Command(limits)
		cmd.Stderr = &stderr
		outcome, err := runner.Run(ctx, cmd)
		if d := p.Diagnose(outcome, []byte(stderr.String())); d.CompileError {
			return compileMessage(d.Stderr), err
		}
		return "", err
	})
	if message != "" {
		return &CompileError{message}
	}
	return err
}
