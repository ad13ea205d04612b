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
	if d.Version != DrawVersion {
		return nil, fmt.Errorf("this gavel has no version %d of the draw", d.Version)
	}
	if err := s.CheckDrawSize(d); err != nil {
		return nil, err
	}
	r := newRNG(d.Seed, int64(d.Index))
	return s.build(r, func(attempt int) distribution {
		return caseDistribution{uniform{r}, d.Max, d.Index == 0, attempt}
	})
}

// CheckDrawSize refuses, without drawing, an input that would be too large.
func (s *Schema) CheckDrawSize(d Draw) error {
	if s.drawSize(func(lo, hi int64) int64 { return ifElse(d.Max, hi, lo) }) > maxValues {
		return errTooLarge
	}
	return nil
}

// drawSize counts the values of an input whose lengths are all chosen by choose.
func (s *Schema) drawSize(choose chooser) (total float64) {
	lengths := make([]Value, len(s.params))
	for i, p := range s.params {
		asLength := s.site(i, lengths).lengthLimit("range", p.Range)
		lengths[i] = int64(asLength.chosen(choose))
		total += s.bind(i, lengths).size(choose)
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
}

func (b *builder) spend(values int) error {
	if b.room -= int64(values); b.room < 0 {
		return errTooLarge
	}
	return nil
}

// build tries again where early values leave later ones no choice, as n = 0 does
// for range = [1, "n"].
func (s *Schema) build(r *rng, distributionFor func(attempt int) distribution) (args []Value, err error) {
	for attempt := range 300 {
		if args, err = s.buildOnce(&builder{distributionFor(attempt), r, maxValues}); err == nil {
			return args, nil
		}
		if attempt > 10 && errors.Is(err, errTooLarge) {
			break
		}
	}
	return nil, fmt.Errorf("cannot draw an input: %w", err)
}

func (s *Schema) buildOnce(b *builder) (args []Value, err error) {
	args = make([]Value, len(s.params))
	for i, p := range s.params {
		if args[i], err = s.bind(i, args).drawer(b)(); err != nil {
			return nil, fmt.Errorf("%s: %w", p.Name, err)
		}
	}
	return args, nil
}
