package check

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/gavel/gavel/judge/internal/value"
	"github.com/gavel/gavel/judge/problem"
)

const (
	briefWidth = 2 * quoteRadius
	valueWidth = 160
	// rowsBefore and elementsBefore are how much leads up to a difference.
	rowsBefore, elementsBefore = 2, 3
)

// brief shows a value within a message.
func brief(s *value.Shape, v problem.Value, path []int) string {
	return showAlong(s, v, path, briefWidth)
}

// showValue shows a value around the place that the path leads to, and a grid one
// row a line.
func showValue(t value.Type, v problem.Value, path []int) string {
	rows, _ := v.([]problem.Value)
	if !t.RowPerLine() || len(rows) == 0 {
		return showAlong(t.Shape(), v, path, valueWidth)
	}
	path = append(path[:len(path):len(path)], 0, 0)
	first := 0
	if len(rows) > wholeLines {
		first = max(0, path[0]-rowsBefore)
	}
	var lines []string
	if first > 0 {
		lines = append(lines, ellipsis)
	}
	for _, row := range rows[first:min(len(rows), first+wholeLines)] {
		text, _ := row.(string)
		lines = append(lines, strings.ToValidUTF8(clip(text, path[1], 64), "?"))
	}
	if first+wholeLines < len(rows) {
		lines = append(lines, ellipsis)
	}
	return strings.Join(lines, "\n")
}

// showAlong writes a value much as JSON, in about the width.
func showAlong(s *value.Shape, v problem.Value, path []int, width int) string {
	at := 0
	if len(path) > 0 {
		at, path = path[0], path[1:]
	}
	switch v := v.(type) {
	case nil:
		return "null"
	case value.BigInt:
		return clip(string(v), at, max(width, quoteRadius))
	case string:
		return strconv.Quote(clip(v, at, max(width, quoteRadius)))
	case float64:
		if size := math.Abs(v); size >= 1e-6 && size < 1e21 {
			return strconv.FormatFloat(v, 'f', -1, 64)
		}
	case []problem.Value:
		if at > 0 || len(path) > 0 {
			if whole := showAlong(s, v, nil, width); !strings.Contains(whole, ellipsis) {
				return whole
			}
		}
		return showList(s.Present(), v, at, path, width)
	}
	return fmt.Sprint(v)
}

func showList(s *value.Shape, list []problem.Value, at int, path []int, width int) string {
	show := func(i int, path []int, width int) string {
		name, item := "", list[i]
		if s.Kind == value.MapShape {
			name, item = brief(s.Key, item.([]problem.Value)[0], nil)+": ", item.([]problem.Value)[1]
		} else if s.Kind == value.RecordShape {
			name = strconv.Quote(s.Fields[i].Name) + ": "
		}
		return name + showAlong(s.Item(i), item, path, width-len(name))
	}
	at = min(at, len(list))
	var shown []string
	first := at
	for room := width / 3; first > 0 && at-first < elementsBefore; first-- {
		text := show(first-1, nil, room)
		if room -= len(text); room < 0 {
			break
		}
		shown = slices.Insert(shown, 0, text)
	}
	if first > 0 {
		shown = slices.Insert(shown, 0, ellipsis)
	}
	for i := at; i < len(list); i, path = i+1, nil {
		used := len(strings.Join(shown, "")) + len(shown)*len(", ")
		if i > at && used >= width {
			shown = append(shown, ellipsis)
			break
		}
		shown = append(shown, show(i, path, width-used))
	}
	if s.Kind == value.MapShape || s.Kind == value.RecordShape {
		return "{" + strings.Join(shown, ", ") + "}"
	}
	return "[" + strings.Join(shown, ", ") + "]"
}

// clip cuts a text down to about the width, around an offset.
func clip(text string, at, width int) string {
	if len(text) <= width {
		return text
	}
	from := max(0, min(at-width/2, len(text)-width))
	to := from + width
	for i := 1; i < utf8.UTFMax && from > 0 && !utf8.RuneStart(text[from]); i++ {
		from++
	}
	for i := 1; i < utf8.UTFMax && to < len(text) && !utf8.RuneStart(text[to]); i++ {
		to--
	}
	clipped := text[from:to]
	if from > 0 {
		clipped = ellipsis + clipped
	}
	if to < len(text) {
		clipped += ellipsis
	}
	return clipped
}
