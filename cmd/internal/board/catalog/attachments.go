package catalog

import (
	"io/fs"
	"net/url"
	"os"
	"path"
)

// Download is an attachment and its address.
type Download struct {
	Name string `json:"name"`
	Path string `json:"path"`
}

// Downloads lists the files that come with the statement.
func (e *Entry) Downloads() (all []Download) {
	for _, file := range e.Attachments() {
		all = append(all, Download{path.Base(file), e.Path() + "/attachments/" + url.PathEscape(path.Base(file))})
	}
	return all
}

// OpenAttachment opens one of those. Any other file does not exist.
func (e *Entry) OpenAttachment(name string) (*os.File, error) {
	for _, file := range e.Attachments() {
		if path.Base(file) == name {
			return os.OpenInRoot(e.Dir(), file)
		}
	}
	return nil, fs.ErrNotExist
}
