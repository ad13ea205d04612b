package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/gavel/gavel/judge"
)

// The drawing area of a plot, inside the 440 by 190 box of html.tmpl.
const (
	plotLeft, plotWidth  = 44.0, 388.0
	plotBase, plotHeight = 160.0, 142.0
)

// scorePlot is a histogram of scores as a share of the maximum.
type scorePlot struct {
	Bars         []scoreBar
	Mean, Median float64
}

type scoreBar struct {
	X, Y, Width, Height, Middle float64
	Count                       int
	Label, Range                string
	Full                        bool
}

// plotScores has a bar for each tenth and one for full marks. It returns nil where
// nothing was scored.
func plotScores(results []judge.Result) *scorePlot {
	var counts [11]int
	var shares []float64
	plot := &scorePlot{}
	for _, r := range results {
		if r.Score != nil && r.MaxScore > 0 {
			share := min(max(100**r.Score/r.MaxScore, 0), 100)
			counts[int(share/10+1e-9)]++
			shares = append(shares, share)
			plot.Mean += share
		}
	}
	n := len(shares)
	if n == 0 {
		return nil
	}
	slices.Sort(shares)
	plot.Mean, plot.Median = plot.Mean/float64(n), (shares[(n-1)/2]+shares[n/2])/2
	const margin, gap = 8.0, 4.0
	step := (plotLeft + plotWidth - margin) / float64(len(counts))
	for i, count := range counts {
		x, height := margin+float64(i)*step, plotHeight*float64(count)/float64(slices.Max(counts[:]))
		bar := scoreBar{X: x + gap/2, Y: plotBase - height, Width: step - gap, Height: height, Middle: x + step/2,
			Count: count, Label: fmt.Sprintf("%d+", 10*i), Range: fmt.Sprintf("%d%% to under %d%%", 10*i, 10*i+10)}
		if i == len(counts)-1 {
			bar.Label, bar.Range, bar.Full = "100", "full marks", true
		}
		plot.Bars = append(plot.Bars, bar)
	}
	return plot
}

// timePlot has a dot for each submission's slowest case as a share of its own
// limit, which may depend on its language. Times span several powers of ten, so
// the scale is logarithmic.
type timePlot struct {
	Dots   []timeDot
	Lines  []timeLine
	Radius float64
}

type timeDot struct {
	*judge.Result
	X, Y, CPUMillis, Share float64
}

type timeLine struct {
	Y     float64
	Label string
}

func timeY(share float64) float64 {
	const lowest, highest = 0.001, 1.6
	return plotBase - plotHeight*math.Log(min(max(share, lowest), highest)/lowest)/math.Log(highest/lowest)
}

// plotTimes returns nil where nothing ran.
func plotTimes(results []judge.Result) *timePlot {
	plot := &timePlot{Lines: []timeLine{{timeY(0.001), "0.1%"}, {timeY(0.01), "1%"}, {timeY(0.1), "10%"}, {timeY(1), "limit"}}}
	for i := range results {
		if r := &results[i]; ran(r) && r.TimeLimitMillis > 0 {
			cpu, _ := peak(r.Cases)
			plot.Dots = append(plot.Dots, timeDot{Result: r, CPUMillis: cpu, Share: cpu / r.TimeLimitMillis})
		}
	}
	if len(plot.Dots) == 0 {
		return nil
	}
	slices.SortStableFunc(plot.Dots, func(a, b timeDot) int { return cmp.Compare(a.Share, b.Share) })
	step := plotWidth / float64(len(plot.Dots))
	plot.Radius = min(max(step/3, 2), 4.5)
	for i := range plot.Dots {
		plot.Dots[i].X, plot.Dots[i].Y = plotLeft+(float64(i)+0.5)*step, timeY(plot.Dots[i].Share)
	}
	return plot
}
