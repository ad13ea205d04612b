package bundle

import (
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"regexp"
	"strconv"
	"strings"
)

// Places maps places in a bundle back to its sources. Node could do that itself,
// but only by reading the source map at the start of every run.
type Places struct {
	sources []string
	lines   [][]segment
}

// segment says where the bundle's text from a column on came from. All count from 0.
type segment struct{ column, source, line, sourceColumn int }

// ReadPlaces reads the source map of a bundle. Without one, nothing is mapped.
func ReadPlaces(bundle string) *Places {
	data, _ := os.ReadFile(bundle + ".map")
	return parsePlaces(data)
}

func parsePlaces(data []byte) *Places {
	var sourceMap struct {
		Sources  []string
		Mappings string
	}
	p := new(Places)
	if json.Unmarshal(data, &sourceMap) != nil {
		return p
	}
	for _, source := range sourceMap.Sources {
		if plain, err := url.PathUnescape(source); err == nil {
			source = plain
		}
		p.sources = append(p.sources, strings.TrimPrefix(source, "../"))
	}
	var at segment
	for line := range strings.SplitSeq(sourceMap.Mappings, ";") {
		var segments []segment
		at.column = 0
		for field := range strings.SplitSeq(line, ",") {
			if d := decodeVLQ(field); len(d) >= 4 {
				at = segment{at.column + d[0], at.source + d[1], at.line + d[2], at.sourceColumn + d[3]}
				if at.source >= 0 && at.source < len(p.sources) {
					segments = append(segments, at)
				}
			}
		}
		p.lines = append(p.lines, segments)
	}
	return p
}

func decodeVLQ(field string) (numbers []int) {
	const digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
	value, shift := 0, 0
	for _, c := range field {
		digit := strings.IndexRune(digits, c)
		value |= (digit & 31) << shift
		if shift += 5; digit&32 == 0 {
			sign := 1 - 2*(value&1)
			numbers = append(numbers, sign*(value>>1))
			value, shift = 0, 0
		}
	}
	return numbers
}

// Unmap rewrites every place in the bundle that a stack trace names.
func (p *Places) Unmap(trace string) string {
	place := regexp.MustCompile(`[^\s(]*gavel_bundle\.[cm]js:(\d+)(?::(\d+))?`)
	return place.ReplaceAllStringFunc(trace, func(found string) string {
		match := place.FindStringSubmatch(found)
		line, _ := strconv.Atoi(match[1])
		column, _ := strconv.Atoi(match[2])
		if line < 1 || line > len(p.lines) || len(p.lines[line-1]) == 0 {
			return "<generated>"
		}
		best := p.lines[line-1][0]
		for _, s := range p.lines[line-1] {
			if s.column < column {
				best = s
			}
		}
		if column == 0 {
			return fmt.Sprintf("%s:%d", p.sources[best.source], best.line+1)
		}
		return fmt.Sprintf("%s:%d:%d", p.sources[best.source], best.line+1, best.sourceColumn+1)
	})
}
