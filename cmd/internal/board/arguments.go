package board

import (
	"context"
	"net/http"
	"slices"

	"github.com/gavel/gavel/cmd/internal/board/catalog"
	"github.com/gavel/gavel/internal/lazy"
	"github.com/gavel/gavel/internal/words"
	"github.com/gavel/gavel/judge"
)

func takeArguments(samples []judge.Sample) bool {
	return slices.ContainsFunc(samples, func(s judge.Sample) bool { return len(s.Args) > 0 })
}

// formArguments is nil where the form has no such field, or the run is on the samples.
func formArguments(r *request) ([]string, error) {
	if formInput(r) == nil || !r.PostForm.Has("argv") {
		return nil, nil
	}
	args, err := words.Split(r.PostFormValue("argv"))
	if err != nil {
		return nil, refuse(http.StatusBadRequest, "your arguments were not run: the line %v", err)
	}
	return append([]string{}, args...), nil
}

// likePath matches what may name a file, a folder above, or several files at once.
var likePath = lazy.Regexp(`\.\pL|\.\.|^\.$|[^\d ]/|/[^\d ]|^/.|\S[*?]|[*?]\S`)

// checkArguments keeps the reference, which gets them too, from being asked to print
// its own source: an argument may name no file but those of the samples.
func checkArguments(ctx context.Context, entry *catalog.Entry, args []string) error {
	if len(args) == 0 {
		return nil
	}
	samples, err := entry.Samples(ctx)
	if err != nil {
		return errUnderRepair
	} else if !takeArguments(samples) {
		return refuse(http.StatusBadRequest, "this problem's samples have no arguments, so a run takes none")
	}
	for _, arg := range args {
		if likePath().MatchString(arg) && !slices.ContainsFunc(samples, func(s judge.Sample) bool {
			return slices.Contains(s.Args, arg) || slices.ContainsFunc(s.Files, func(f judge.File) bool { return f.Name == arg })
		}) {
			return refuse(http.StatusBadRequest, "the argument %.40q looks like the name of a file, and a run here has only the files of the samples", arg)
		}
	}
	return nil
}
