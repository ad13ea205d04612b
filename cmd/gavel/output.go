package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"
	"github.com/gavel/gavel/cmd/internal/report"
	"github.com/gavel/gavel/internal/human"
	"github.com/spf13/cobra"
)

var formatByExtension = map[string]string{
	"": "text", ".txt": "text", ".log": "text",
	".json": "json", ".csv": "csv", ".xml": "junit", ".html": "html", ".htm": "html",
}

func formatOf(path string) string { return formatByExtension[strings.ToLower(filepath.Ext(path))] }

// output is where a command's report goes, as --format and -o say.
type output struct {
	app    *app
	format choice
	file   string
	// onStdout and inFile are the formats that go to each place, or "".
	onStdout, inFile string
	// streamed says that the command prints the text for stdout itself, as it works.
	streamed bool
}

// render writes a report in one format. It may ignore the errors of w.
type render func(w io.Writer, format string, s report.Style) error

// outputFlags adds --format and -o. The first format is "text", the default.
// They are checked before the command runs, so that a bad -o wastes no work.
func (a *app) outputFlags(cmd *cobra.Command, formats ...string) *output {
	o := &output{app: a, format: choice{allowed: formats}}
	cmd.Flags().Var(&o.format, "format", "report as `FORMAT`: "+human.List(formats, "or"))
	o.format.complete(cmd, "format")
	cmd.Flags().StringVarP(&o.file, "output", "o", "", "write to `FILE`; its extension picks the format")
	cmd.PreRunE = func(*cobra.Command, []string) error { return o.check() }
	return o
}

func (o *output) check() error {
	switch {
	case o.file == "" || o.file == "-":
		o.onStdout = cmp.Or(o.format.value, "text")
		return nil
	case o.format.value != "":
		o.inFile = o.format.value
	default:
		o.onStdout, o.inFile = "text", formatOf(o.file)
		if !slices.Contains(o.format.allowed, o.inFile) {
			return usagef("add --format "+human.List(o.format.allowed, "or"), "-o %s: the extension names no format of this report", o.file)
		}
	}
	if err := checkWritable(o.file); err != nil {
		return usagef("", "-o %s: %v", o.file, cause(err))
	}
	return o.protect(inputs{paths: []string{languagesFile}})
}

// protect refuses an -o that names one of the inputs.
func (o *output) protect(in inputs) error {
	if o.inFile == "" {
		return nil
	}
	return in.protect("-o", o.inFile, o.file)
}

// stream returns where to print text while working, which is nowhere unless stdout
// takes the text format.
func (o *output) stream() io.Writer {
	if o.streamed = o.onStdout == "text"; o.streamed {
		return o.app.stdout
	}
	return io.Discard
}

// write writes a report whose only formats are JSON and text.
func (o *output) write(asJSON any, asText func(io.Writer, report.Style)) error {
	r := func(w io.Writer, format string, s report.Style) error {
		if format == "json" {
			return report.WriteJSON(w, asJSON)
		}
		asText(w, s)
		return nil
	}
	return errors.Join(o.writeFile(r), o.writeStdout(r))
}

func (o *output) writeStdout(r render) error {
	if o.onStdout == "" || o.streamed {
		return nil
	}
	o.app.screen.Hide()
	return renderTo(o.app.stdout, r, o.onStdout, o.app.style())
}

func (o *output) writeFile(r render) error {
	if o.inFile == "" {
		return nil
	}
	return replaceFile(o.file, func(w io.Writer) error {
		return renderTo(w, r, o.inFile, report.Style{Color: o.app.color.value == "always"})
	})
}

// replaceFile replaces the file in one step, so that no reader sees half of it.
func replaceFile(path string, write func(io.Writer) error) (err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("cannot write %s: %w", path, cause(err))
		}
	}()
	if isSpecial(path) {
		f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			return err
		}
		return errors.Join(write(f), f.Close())
	}
	f, err := replacement(path)
	if err != nil {
		return err
	}
	defer f.Cleanup()
	if err := write(f); err != nil {
		return err
	}
	return f.CloseAtomicallyReplace()
}

func renderTo(w io.Writer, r render, format string, s report.Style) error {
	buffered := bufio.NewWriterSize(w, 64<<10)
	if err := r(buffered, format, s); err != nil {
		return err
	}
	return buffered.Flush()
}

// isSpecial says that path is a device, a pipe or an open descriptor, which must
// be written to and not replaced.
func isSpecial(path string) bool {
	info, err := os.Stat(path)
	return err == nil && (!info.Mode().IsRegular() || filepath.Dir(path) == "/dev" || filepath.Dir(path) == "/dev/fd")
}

// replacement starts the file that will take the place of path, or of the file
// that it links to.
func replacement(path string) (*renameio.PendingFile, error) {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)),
		renameio.WithPermissions(0o666), renameio.WithExistingPermissions())
}

func checkWritable(path string) error {
	info, err := os.Stat(path)
	switch {
	case err == nil && info.IsDir(), strings.HasSuffix(path, "/"):
		return errors.New("is a folder, not a file")
	case isSpecial(path):
		return nil
	case err == nil:
		f, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		f.Close()
	}
	f, err := replacement(path)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is no folder %s", filepath.Dir(path))
	} else if err != nil {
		return err
	}
	return f.Cleanup()
}
