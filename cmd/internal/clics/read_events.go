package clics

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/gavel/gavel/internal/human"
)

// event is a line of a feed, in any version.
type event struct {
	// Endpoint is the Type in 2021-11.
	Type, Endpoint string
	// ID is the object's, except where there is an Op: then it is the event's own.
	ID   loose
	Op   string
	Data json.RawMessage
}

// loose is a string, or a number as it was written.
type loose string

func (l *loose) UnmarshalJSON(data []byte) error {
	if len(data) > 0 && (data[0] == '-' || data[0] >= '0' && data[0] <= '9') {
		*l = loose(data)
		return nil
	}
	return json.Unmarshal(data, (*string)(l))
}

// item has the properties that standings need, of an object of any type.
type item struct {
	// line is where it last changed, and order counts objects as they first appear.
	line, order int

	ID, Name, Label loose
	Hidden          bool
	// Of the contest:
	FormalName     string `json:"formal_name"`
	StartTime      string `json:"start_time"`
	Duration       string
	Freeze         string `json:"scoreboard_freeze_duration"`
	PenaltyTime    loose  `json:"penalty_time"`
	ScoreboardType string `json:"scoreboard_type"`
	MainGroup      loose  `json:"main_scoreboard_group_id"`
	// Of the state:
	Frozen, Thawed string
	// Of a judgement type:
	Solved  bool
	Penalty *bool
	// Of a problem:
	Ordinal  float64
	MaxScore float64 `json:"max_score"`
	// Of a team:
	DisplayName loose   `json:"display_name"`
	Groups      []loose `json:"group_ids"`
	Group       loose   `json:"group_id"`
	// Of a submission:
	Team        loose `json:"team_id"`
	Problem     loose `json:"problem_id"`
	Time        string
	ContestTime string `json:"contest_time"`
	// Of a judgement:
	Submission     loose `json:"submission_id"`
	Verdict        loose `json:"judgement_type_id"`
	Simplified     loose `json:"simplified_judgement_type_id"`
	Score          float64
	Current, Valid *bool
}

// collections are the objects that a feed has left standing, by type and ID.
type collections struct {
	byType map[string]map[loose]*item
	count  int
}

func (c *collections) list(kind string) []*item {
	return slices.SortedFunc(maps.Values(c.byType[kind]), func(a, b *item) int { return cmp.Compare(a.order, b.order) })
}

// replay applies every event. They may also stand in a JSON array, or be indented.
func replay(feed io.Reader) (*collections, error) {
	c := &collections{byType: map[string]map[loose]*item{}}
	for _, kind := range []string{"contest", "state", "judgement-types", "problems", "groups", "teams", "submissions", "judgements"} {
		c.byType[kind] = map[loose]*item{}
	}
	var lines lineEnds
	decoder := json.NewDecoder(io.TeeReader(transform.NewReader(feed, unicode.BOMOverride(transform.Nop)), &lines))
	for {
		decoder.More() // passes over blank lines
		line := lines.at(decoder.InputOffset())
		var value json.RawMessage
		err := decoder.Decode(&value)
		if err == io.EOF {
			return c, nil
		} else if _, isSyntax := errors.AsType[*json.SyntaxError](err); isSyntax || err == io.ErrUnexpectedEOF {
			return nil, human.WithHint(fmt.Errorf("line %d is not JSON: %w", line, err), "an event feed has one JSON object a line; remove a line that was cut off")
		} else if err != nil {
			return nil, err
		}
		events, err := oneOrMany[event](value)
		for i := 0; i < len(events) && err == nil; i++ {
			err = c.apply(events[i], line)
		}
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			err = fmt.Errorf("%s cannot be a JSON %.40s", cmp.Or(wrong.Field, "an event or its data"), wrong.Value)
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", line, err)
		}
	}
}

// oneOrMany decodes an object, an array of them, or null.
func oneOrMany[T any](data json.RawMessage) (values []T, err error) {
	if len(data) == 0 {
		return nil, nil
	} else if data[0] != '{' {
		err = json.Unmarshal(data, &values)
		return values, err
	}
	values = make([]T, 1)
	return values, json.Unmarshal(data, &values[0])
}

func (c *collections) apply(e event, line int) error {
	kind := cmp.Or(e.Type, e.Endpoint)
	if kind == "" {
		return errors.New(`this is no event of a CLICS feed: it has no "type"`)
	} else if kind == "contests" {
		kind = "contest"
	}
	known, needed := c.byType[kind]
	if !needed {
		return nil
	}
	items, err := oneOrMany[item](e.Data)
	if err != nil {
		return err
	}
	single := isSingle(kind)
	switch {
	case e.Op == "delete":
		for _, it := range items {
			delete(known, it.ID)
		}
		return nil
	case items == nil && e.ID != "" && !single:
		delete(known, e.ID)
	case items == nil || e.Data[0] == '[':
		c.byType[kind] = map[loose]*item{}
	}
	for _, it := range items {
		if single {
			it.ID = ""
		} else if it.ID = cmp.Or(it.ID, e.ID); it.ID == "" {
			return fmt.Errorf(`one of the %s has no "id"`, kind)
		}
		c.count++
		it.line, it.order = line, c.count
		if earlier := known[it.ID]; earlier != nil {
			it.order = earlier.order
		}
		c.byType[kind][it.ID] = &it
	}
	return nil
}

// lineEnds finds the line of an offset in what was written to it.
type lineEnds struct {
	offsets []int64
	size    int64
}

func (l *lineEnds) Write(data []byte) (int, error) {
	for i, b := range data {
		if b == '\n' {
			l.offsets = append(l.offsets, l.size+int64(i))
		}
	}
	l.size += int64(len(data))
	return len(data), nil
}

func (l *lineEnds) at(offset int64) int {
	before, _ := slices.BinarySearch(l.offsets, offset)
	return before + 1
}
