package icpc

import (
	"fmt"
	"math"
	"strconv"

	"github.com/gavel/gavel/judge/internal/spec"
)

// Flags are those of the default output validator.
type Flags struct {
	CaseSensitive, SpaceSensitive bool
	// Numbers are words unless one of the tolerances is set.
	Absolute, Relative *float64
}

func (f Flags) Check() spec.Check {
	c := spec.Check{Kind: spec.Tokens, IgnoreCase: !f.CaseSensitive, FoldASCII: true}
	if f.SpaceSensitive {
		c.Kind = spec.Exact
	}
	if f.Absolute != nil {
		c.Numeric, c.Absolute = true, *f.Absolute
	}
	if f.Relative != nil {
		c.Numeric, c.Relative = true, *f.Relative
	}
	return c
}

// parseFlags reads the arguments of the default output validator. In the legacy
// format a group's tolerance comes after the problem's, so there the last wins.
func parseFlags(args []string, legacy bool) (flags Flags, err error) {
	for i := 0; i < len(args); i++ {
		var targets []**float64
		switch args[i] {
		case "case_sensitive":
			flags.CaseSensitive = true
			continue
		case "space_change_sensitive":
			flags.SpaceSensitive = true
			continue
		case "float_absolute_tolerance":
			targets = append(targets, &flags.Absolute)
		case "float_relative_tolerance":
			targets = append(targets, &flags.Relative)
		case "float_tolerance":
			targets = append(targets, &flags.Absolute, &flags.Relative)
		default:
			return flags, fmt.Errorf("the default output validator has no flag %q", args[i])
		}
		if i++; i == len(args) {
			return flags, fmt.Errorf("%s has no value", args[i-1])
		}
		value, err := strconv.ParseFloat(args[i], 64)
		if err != nil || !(value >= 0) || math.IsInf(value, 0) {
			return flags, fmt.Errorf("%s is %q, not a number from 0 up", args[i-1], args[i])
		}
		for _, target := range targets {
			if *target != nil && !legacy {
				return flags, fmt.Errorf("%s repeats a tolerance", args[i-1])
			}
			*target = &value
		}
	}
	return flags, nil
}
