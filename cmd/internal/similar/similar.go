// Package similar finds the programs of a class that share unusual code.
// docs/similar.md gives the method and its measurements.
package similar

import (
	"context"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gavel/gavel/judge"
)

// A Submission is one program to compare.
type Submission struct {
	Name string
	// Owner, where set, is whose it is. Two of one owner make no pair.
	Owner string
	// Earlier says that it is from an earlier class. Two such make no pair.
	Earlier bool
	// Language is an ID. Empty means that the files' names decide.
	Language string
	Files    []judge.File
	// Link, where set, is the address of its own page.
	Link string
}

// UsualTop is how many pairs a report has, unless it is asked for more.
const UsualTop = 50

// Options adjust a comparison.
type Options struct {
	// Given is the code that everyone got, which does not count.
	Given []Submission
	// KeepCommon lets code count in full however many programs have it.
	KeepCommon bool
	// Top is the most pairs to return. 0 means all.
	Top int
}

// A Result is what a comparison found.
type Result struct {
	// Compared counts the submissions that had code.
	Compared int
	// Pairs are the most similar first. Cut says that Options.Top cut some off.
	Pairs []Pair
	Cut   bool
	// Groups are the largest first.
	Groups []Group
	// Common has the submissions in which nearly all the code is what most of the
	// class has too. That is a template, or else most of the class copied.
	Common []*Submission
	// Notes say what was not compared, or only roughly.
	Notes []string
}

// A Pair is two submissions that share code. A was given before B.
type Pair struct {
	A, B *Submission
	// Similarity is the share of their unusual code that both have, from 0 to 1.
	Similarity float64
	// Matches are in the order of A's lines.
	Matches []Match
	a, b    *program
}

func newPair(a, b *program, similarity float64) Pair {
	if a.order > b.order {
		a, b = b, a
	}
	return Pair{A: a.Submission, B: b.Submission, Similarity: similarity, a: a, b: b}
}

// Compare finds the pairs and groups among the submissions. Its only error is that of the context.
func Compare(ctx context.Context, submissions []Submission, options Options) (*Result, error) {
	programs := make([]*program, len(submissions))
	if err := inParallel(ctx, len(programs), func(i int) { programs[i] = read(&submissions[i], i) }); err != nil {
		return nil, err
	}
	result := &Result{}
	byLanguage := map[string][]*program{}
	for _, p := range programs {
		result.Notes = append(result.Notes, p.notes...)
		if len(p.features) > 0 {
			result.Compared++
			byLanguage[p.language] = append(byLanguage[p.language], p)
		} else if p.notes == nil {
			result.Notes = append(result.Notes, p.Name+": it has no code")
		}
	}
	for language, class := range byLanguage {
		pairs, err := newIndex(class, givenFeatures(options.Given, language), options.KeepCommon).pairs(ctx)
		if err != nil {
			return nil, err
		}
		result.Pairs = append(result.Pairs, pairs...)
	}
	for _, p := range programs {
		if p.size >= minSize && p.weight < float64(p.size)/10 && !p.Earlier {
			result.Common = append(result.Common, p.Submission)
		}
	}
	slices.SortFunc(result.Pairs, byRank)
	result.Pairs = slices.CompactFunc(result.Pairs, func(p, q Pair) bool { return p.a == q.a && p.b == q.b })
	result.Groups = groups(result.Pairs)
	if options.Top > 0 && len(result.Pairs) > options.Top {
		result.Pairs, result.Cut = slices.Clone(result.Pairs[:options.Top]), true
	}
	return result, findMatches(ctx, result.Pairs)
}

// inParallel shares the numbers below n among workers, of which there is one for each CPU.
func inParallel(ctx context.Context, n int, work func(i int)) error {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < n && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				work(i)
			}
		})
	}
	workers.Wait()
	return ctx.Err()
}
