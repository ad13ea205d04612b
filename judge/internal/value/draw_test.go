package value

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"maps"
	"math"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
)

var addGolden = flag.Bool("add-golden", false, "write the golden file of a version of the draw that has none")

// Stored answers are for exactly these inputs. If this fails, the change belongs
// in a new DrawVersion, not in the golden file.
func TestDrawsArePinned(t *testing.T) {
	for version := 1; version <= DrawVersion; version++ {
		var got strings.Builder
		for _, name := range slices.Sorted(maps.Keys(shapes)) {
			for _, atMax := range []bool{false, true} {
				hash := sha256.New()
				for index := range 8 {
					args, err := shapes[name].Draw(Draw{Version: version, Seed: 7, Index: index, Max: atMax})
					if err != nil {
						t.Fatal(name, err)
					}
					input := shapes[name].Format(args)
					if hash.Write(input); index == 0 && !atMax {
						fmt.Fprintf(&got, "%s: %.100q\n", name, input)
					}
				}
				fmt.Fprintf(&got, "%s, max %v: %x\n", name, atMax, hash.Sum(nil)[:12])
			}
		}
		path := fmt.Sprintf("testdata/draw%d.golden", version)
		want, err := os.ReadFile(path)
		if err != nil && *addGolden {
			want, err = []byte(got.String()), os.WriteFile(path, []byte(got.String()), 0o666)
		}
		if err != nil || got.String() != string(want) {
			t.Errorf("version %d changed (%v):\n%s", version, err, &got)
		}
	}
}

// requireSound fails unless the values are valid and read back as they are.
func requireSound(t *testing.T, p Inputs, args values, err error) {
	t.Helper()
	if err == nil {
		err = p.Check(args)
	}
	if err != nil {
		t.Fatalf("%.300s: %v", EncodeJSON(args), err)
	}
	if back, err := p.Parse(p.Format(args)); err != nil || !reflect.DeepEqual(args, back) {
		t.Fatalf("%.300s came back as %.300s, %v", EncodeJSON(args), EncodeJSON(back), err)
	}
}

func TestDrawsAndStressRunsAreValid(t *testing.T) {
	for name, p := range shapes {
		t.Run(name, func(t *testing.T) {
			var examples []values
			for index := range 60 {
				args, err := p.Draw(Draw{Version: DrawVersion, Seed: 1, Index: index, Max: index >= 55})
				requireSound(t, p, args, err)
				examples = append(examples, args)
			}
			for run := range 300 {
				args, err := p.DrawStress(NewStressRun(1, run, math.MaxInt64), examples[:10])
				requireSound(t, p, args, err)
			}
		})
	}
}

func TestMaximumSizeIsReached(t *testing.T) {
	params := []declared{count, numbers, cave}
	drawn, _ := function(params...).Draw(Draw{Version: DrawVersion, Index: 3, Max: true})
	probed, _ := function(params...).DrawStress(NewStressRun(1, 39, math.MaxInt64), nil)
	for _, args := range []values{drawn, probed} {
		if got := countLeaves(args); got != 1+1000+60*60 {
			t.Errorf("got %d values", got)
		}
	}
}

func TestImpossibleDrawsAreRefused(t *testing.T) {
	for want, p := range map[string]declared{
		"no input can meet this: a has len = 5, range = [1, 4] and distinct = true": {Name: "a", Type: "list<int>", Len: span(5, 5), Range: span(1, 4), Distinct: true},
		`g has rows = 1, cols = 1 and once = "SE"`:                                  {Name: "g", Type: "grid", Rows: span(1, 1), Cols: span(1, 1), Once: "SE"},
		"more than the limit": {Name: "a", Type: "list<list<int>>", Len: span(1, 1<<40), ItemLen: span(1, math.MaxInt64)},
	} {
		if _, err := function(p).Draw(Draw{Version: DrawVersion, Max: true}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if _, err := function(count).Draw(Draw{Version: DrawVersion + 1}); err == nil {
		t.Error("a version from the future drew")
	}
}
