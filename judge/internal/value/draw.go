package value

import (
	"errors"
	"fmt"
)

// DrawVersion is the newest version of Draw. Stored answers depend on what each
// version draws, so a change to that is a new version beside the old ones.
const DrawVersion = 1

// What a draw takes for a constraint that is not declared.
const (
	defaultLength     = 100
	defaultItemLength = 10
	defaultMagnitude  = 1000
	defaultAlphabet   = "abcdefghijklmnopqrstuvwxyz"
)

// The most that one drawn input holds, which keeps a draw within a few hundred MiB.
const (
	maxValues = 5_000_000
	// charactersPerValue is how many characters count as one value.
	charactersPerValue = 8
)

var (
	errTooLarge = fmt.Errorf("the input would hold more than the limit of %d values or %d characters", maxValues, maxValues*charactersPerValue)
	errNoChoice = errors.New("no value meets its constraints")
	// errRejected is for a value that was drawn whole, and then failed its check.
	errRejected = errors.New("no draw met its constraints")
)

// Draw names one input drawn from the parameters.
type Draw struct {
	// Version selects the algorithm, so that stored answers outlive a better one.
	Version int
	Seed    int64
	// Index counts the cases of one random key from 0.
	Index int
	Max   bool
	// Callee names one of several functions. Without it they take turns.
	Callee string `json:",omitempty"`
}

// Draw returns the values of a random case. They pass Check, and are the same on
// every machine and in every release.
func (s *Schema) Draw(d Draw) ([]Value, error) {
	if err := checkDraw(s, d); err != nil {
		return nil, err
	}
	r := newRNG(d.Seed, int64(d.Index))
	return s.build(s.newBuilder(r), func(attempt int) distribution { return s.caseDistribution(r, d, d.Index, attempt) })
}

func checkDraw(inputs Inputs, d Draw) error {
	if d.Version != DrawVersion {
		return fmt.Errorf("this gavel has no version %d of the draw", d.Version)
	}
	return inputs.CheckDrawSize(d)
}

func (s *Schema) caseDistribution(r *rng, d Draw, turn, attempt int) distribution {
	plain := caseDistribution{uniform{r}, d.Max, d.Index == 0, attempt}
	if s.extended && d.Max {
		return worstCases{plain, turn}
	}
	return plain
}

// CheckDrawSize refuses, without drawing, an input that would be too large.
func (s *Schema) CheckDrawSize(d Draw) error {
	if s.drawSize(func(lo, hi int64) int64 { return ifElse(d.Max, hi, lo) }, s.newBuilder(nil).solver) > maxValues {
		return errTooLarge
	}
	return nil
}

// drawSize counts the values of an input whose lengths are all chosen by choose.
func (s *Schema) drawSize(choose chooser, solver *solver) (total float64) {
	lengths := make([]Value, len(s.params))
	for i, p := range s.params {
		at, _ := solver.site(s, i, lengths)
		asLength := at.length()
		if !p.typ.HasLen() {
			asLength = at.lengthLimit("range", p.Range)
			asLength.drawLo, asLength.drawHi = at.window.clamp(asLength.drawLo, asLength.drawHi)
		}
		lengths[i], _ = interval{asLength.chosen(choose), 0}.longs()
		total += p.typ.bind(at).size(choose)
	}
	return total
}

// A drawFunc returns another value on each call.
type drawFunc func() (Value, error)

func noChoice() (Value, error) { return nil, errNoChoice }

// builder is the state of one attempt to draw an input.
type builder struct {
	distribution
	rng *rng
	// room counts down the values that may still be made.
	room int64
	// solver is nil unless the schema is extended.
	solver *solver
}

func (s *Schema) newBuilder(r *rng) *builder {
	b := &builder{rng: r, room: maxValues}
	if s.extended {
		b.solver = s.newSolver(nil)
	}
	return b
}

func (b *builder) spend(values int) error {
	if b.room -= int64(values); b.room < 0 {
		return errTooLarge
	}
	return nil
}

// build tries again where early values leave later ones no choice, as n = 0 does
// for range = [1, "n"].
func (s *Schema) build(b *builder, distributionFor func(attempt int) distribution) (args []Value, err error) {
	room := b.room
	for attempt := range 300 {
		b.distribution, b.room = distributionFor(attempt), room
		if args, err = s.buildOnce(b); err == nil {
			return args, nil
		}
		if attempt > 10 && (errors.Is(err, errTooLarge) || errors.Is(err, errRejected) && room-b.room > someLeaves) {
			break
		}
	}
	if conflict := s.conflict(nil); conflict != nil {
		err = conflict
	}
	return nil, fmt.Errorf("cannot draw an input: %w", err)
}

func (s *Schema) buildOnce(b *builder) (args []Value, err error) {
	args = make([]Value, len(s.params))
	for i, p := range s.params {
		at, ok := b.solver.site(s, i, args)
		if err = errNoChoice; ok {
			args[i], err = p.typ.bind(at).drawer(b)()
		}
		if err != nil && err != errTooLarge && describe(p.Param) != "" {
			return nil, fmt.Errorf("%s: %w: %s", p.Name, err, describe(p.Param))
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", p.Name, err)
		}
	}
	return args, nil
}
