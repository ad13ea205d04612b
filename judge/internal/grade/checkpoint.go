package grade

import (
	"encoding/json"

	"github.com/gavel/gavel/judge/internal/cache"
	"github.com/gavel/gavel/judge/internal/runner"
	"github.com/gavel/gavel/judge/internal/spec"
)

const checkpointFormat = 1

// checkpoint has the outcomes of a result that left cases out. Unlike the cache it has all
// of them, and goes from one machine to another, so no case gets a second chance.
type checkpoint struct {
	Format int
	// Cases are under their names.
	Cases map[string]savedCase
}

type savedCase struct {
	Key     cache.Key
	Cached  bool `json:",omitempty"`
	Outcome runner.Outcome
}

// checkpoint is nil where no case was left out.
func (g *grading) checkpoint(cases []CaseResult) []byte {
	saved := checkpoint{checkpointFormat, map[string]savedCase{}}
	for i, c := range cases {
		if c.Verdict != spec.SKIP {
			saved.Cases[c.Name] = savedCase{g.suite.Cases[i].Key, c.Cached, c.Outcome}
		}
	}
	if len(saved.Cases) == len(cases) {
		return nil
	}
	data, _ := json.Marshal(saved) // the cache has held the same outcomes
	return data
}

// readCheckpoint finds no cases in one that it cannot read, so they run again.
func readCheckpoint(data []byte) map[string]savedCase {
	var saved checkpoint
	if json.Unmarshal(data, &saved) != nil || saved.Format != checkpointFormat {
		return nil
	}
	return saved.Cases
}
