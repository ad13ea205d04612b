package bundle

import (
	"fmt"
	"math"
	"net/url"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/go-sourcemap/sourcemap"
)

// Places maps places in a bundle back to its sources. Node could do that itself,
// but only by reading the source map at the start of every run.
type Places struct{ sourceMap *sourcemap.Consumer }

// ReadPlaces reads the source map of a bundle. Without one, nothing is mapped.
func ReadPlaces(bundle string) Places {
	data, _ := os.ReadFile(bundle + ".map")
	sourceMap, err := sourcemap.Parse("", data)
	if err != nil {
		sourceMap = new(sourcemap.Consumer)
	}
	return Places{sourceMap}
}

// Unmap rewrites every place that a stack trace names in the bundle, which ran under the name.
func (p Places) Unmap(trace, name string) string {
	place := regexp.MustCompile(`(?:[^\s(]*/)?` + regexp.QuoteMeta(name) + `:(\d+)(?::(\d+))?`)
	return place.ReplaceAllStringFunc(trace, func(found string) string {
		match := place.FindStringSubmatch(found)
		line, _ := strconv.Atoi(match[1])
		column, noColumn := strconv.Atoi(match[2])
		if noColumn != nil {
			column = math.MaxInt32
		}
		// Node counts columns from 1, and a source map from 0.
		source, _, line, column, ok := p.sourceMap.Source(line, column-1)
		if !ok {
			return "<generated>"
		}
		if plain, err := url.PathUnescape(source); err == nil {
			source = plain
		}
		if source = strings.TrimPrefix(source, "../"); noColumn != nil {
			return fmt.Sprintf("%s:%d", source, line)
		}
		return fmt.Sprintf("%s:%d:%d", source, line, column+1)
	})
}
