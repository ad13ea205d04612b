package export

import (
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel/gavel/internal/lazy"
	"github.com/gavel/gavel/judge/internal/blob"
)

var onlyPDF = lazy.Regexp(`^!\[[^\]]*\]\(<([^>]+\.pdf)>\)$`)

// addStatement writes LaTeX in both versions, since that is what every tool reads.
func (e *exporter) addStatement() error {
	dir, text := e.either("problem_statement", "statement"), strings.TrimSpace(e.p.Statement)
	for _, name := range e.p.Attachments {
		content, err := e.preparer.Store.File(e.ctx, filepath.Join(e.p.Dir, name), blob.Raw)
		if err != nil {
			return err
		}
		e.files["attachments/"+e.unusedName("attachments", path.Base(name))] = content
	}
	if match := onlyPDF().FindStringSubmatch(text); match != nil {
		if content, ok := e.statementFile(match[1]); ok {
			e.files[dir+"/problem.en.pdf"] = content
			return nil
		}
	}
	if text == "" {
		e.warn("there is no statement, so the package's has only the title")
	}
	// The board shows these beside the samples, where a package keeps them from contestants.
	for i, t := range e.sample.tests() {
		if note := strings.TrimSpace(t.Spec.Note); note != "" && !e.isPackaged() {
			text += fmt.Sprintf("\n\n**Sample %d.** %s", i+1, note)
		}
	}
	pictures := map[string]string{}
	body := toLaTeX(text, func(address string) string {
		if _, seen := pictures[address]; !seen {
			pictures[address] = e.addPicture(dir, address)
		}
		return pictures[address]
	})
	head := `\problemname{` + escape(e.title()) + "}\n"
	if escape(e.title()) != e.title() {
		head += "%% plainproblemname: " + e.title() + "\n"
	}
	e.addText(dir+"/problem.en.tex", strings.TrimSpace(head+"\n"+body)+"\n")
	return nil
}

// addPicture returns the picture's name in the package, or "" for one that cannot go there.
func (e *exporter) addPicture(dir, address string) string {
	extension := strings.ToLower(path.Ext(address))
	content, ok := e.statementFile(address)
	if !ok || !slices.Contains([]string{".png", ".jpg", ".jpeg", ".pdf"}, extension) {
		e.warn("left out the picture %.100q: a package takes PNG, JPEG and PDF files from the problem's folder", address)
		return ""
	}
	// LaTeX takes what follows the first dot for the format.
	stem, _ := url.PathUnescape(strings.TrimSuffix(path.Base(address), path.Ext(address)))
	name := e.unusedName(dir, fileName(strings.ReplaceAll(stem, ".", "-"))+extension)
	e.files[dir+"/"+name] = content
	return name
}

// statementFile reads only from the statement's folder, whatever a link says.
func (e *exporter) statementFile(address string) (_ blob.Blob, ok bool) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "" || parsed.Host != "" {
		return blob.Blob{}, false
	}
	root, err := os.OpenRoot(e.p.StatementDir)
	if err != nil {
		return blob.Blob{}, false
	}
	defer root.Close()
	name := path.Clean(parsed.Path)
	if info, err := root.Stat(name); err != nil || !info.Mode().IsRegular() {
		return blob.Blob{}, false
	}
	data, err := fs.ReadFile(root.FS(), name)
	return blob.Of(data), err == nil
}
