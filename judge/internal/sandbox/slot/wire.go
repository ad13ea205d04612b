package slot

// Kind is the first byte of a frame. Four bytes of length and the body follow.
type Kind byte

// Frames to a slot, then frames from it.
const (
	KindSetup Kind = iota
	KindRun
	KindCancel

	KindReady
	KindGroup
	KindStdout
	KindStderr
	KindResult
	KindOutcome
	KindCancelled
	KindFailure
)

// HeaderSize is the length of a frame before its body.
const HeaderSize = 5

// Message is the body of a frame. Both ends are the same binary, so the format
// needs no version.
type Message interface{ code(*codec) }

// Group is the process group of a run, for ending it should its slot die.
type Group int

// AppendFrame appends a frame with m, which may be nil, as its body.
func AppendFrame(b []byte, kind Kind, m Message) []byte {
	c := codec{data: appendHeader(b, kind, 0)}
	if m != nil {
		m.code(&c)
	}
	appendHeader(c.data[:len(b)], kind, len(c.data)-len(b)-HeaderSize)
	return c.data
}

func appendHeader(b []byte, kind Kind, n int) []byte {
	return append(b, byte(kind), byte(n), byte(n>>8), byte(n>>16), byte(n>>24))
}

// ParseHeader returns a frame's kind and the length of its body.
func ParseHeader(h []byte) (Kind, int) {
	return Kind(h[0]), int(h[1]) | int(h[2])<<8 | int(h[3])<<16 | int(h[4])<<24
}

// Decode fills m from the body of a frame.
func Decode(body []byte, m Message) { m.code(&codec{data: body, reading: true}) }

// codec reads or writes, so that each message lists its fields once.
type codec struct {
	data    []byte
	reading bool
}

func number[T ~int | ~int64](c *codec, values ...*T) {
	for _, v := range values {
		if !c.reading {
			for shift := 0; shift < 64; shift += 8 {
				c.data = append(c.data, byte(int64(*v)>>shift))
			}
			continue
		}
		var n int64
		for i, b := range c.data[:8] {
			n |= int64(b) << (8 * i)
		}
		*v, c.data = T(n), c.data[8:]
	}
}

func flag(c *codec, values ...*bool) {
	for _, v := range values {
		switch {
		case c.reading:
			*v, c.data = c.data[0] == 1, c.data[1:]
		case *v:
			c.data = append(c.data, 1)
		default:
			c.data = append(c.data, 0)
		}
	}
}

func text[T ~string](c *codec, values ...*T) {
	for _, v := range values {
		n := len(*v)
		number(c, &n)
		if c.reading {
			*v, c.data = T(c.data[:n]), c.data[n:]
		} else {
			c.data = append(c.data, *v...)
		}
	}
}

// resize codes the length of a list, whose items the caller then codes.
func resize[T any](c *codec, list *[]T) []T {
	n := len(*list)
	number(c, &n)
	if c.reading {
		*list = make([]T, n)
	}
	return *list
}

func texts(c *codec, lists ...*[]string) {
	for _, list := range lists {
		for i := range resize(c, list) {
			text(c, &(*list)[i])
		}
	}
}

func (g *Group) code(c *codec) { number(c, g) }

func (s *Setup) code(c *codec) {
	g, f := &s.Cgroup, &s.Filters
	text(c, &s.Level)
	text(c, &s.Dir, &g.Memory, &g.CPU, &g.Pids, &f.Asking, &f.Silent, &f.NoChildren, &f.OwnSignals)
	texts(c, &s.System, &s.Hidden)
	flag(c, &s.SwitchUser, &g.Unified)
	number(c, &s.LandlockABI, &f.OwnPID)
	number(c, &f.Pass)
}

func (r *Request) code(c *codec) {
	l := &r.Limits
	texts(c, &r.Args, &r.Env, &r.Readable)
	for i := range resize(c, &r.Files) {
		r.Files[i].code(c)
	}
	r.Stdin.code(c)
	flag(c, &r.Piped, &r.Stdout, &r.Stderr, &r.Result, &l.Children, &l.SmallStack)
	text(c, &r.KeepFrom, &r.KeepTo)
	number(c, &r.PythonScript, &l.Processes)
	number(c, &l.CPU, &l.Wall)
	number(c, &l.Memory, &l.Output, &l.Scratch)
}

func (in *Input) code(c *codec) {
	text(c, &in.Name, &in.Path)
	number(c, &in.Size)
	flag(c, &in.Executable)
}

func (o *Outcome) code(c *codec) {
	text(c, &o.Broke)
	text(c, &o.Note)
	number(c, &o.Signal)
	number(c, &o.ExitCode)
	number(c, &o.CPU, &o.Wall)
	number(c, &o.Memory)
	flag(c, &o.Forked)
}
