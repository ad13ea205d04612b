package intake

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/gavel/gavel/internal/lazy"
)

// All in lower case.
var (
	junkNames = []string{"__macosx", "__pycache__", "node_modules", "venv", "thumbs.db", "desktop.ini",
		"icon\r", "4913" /* Vim tests a folder with this file on each save */}
	junkExtensions = []string{".class", ".pyc", ".o", ".gch", ".swp", ".swo", ".bak", ".orig", ".tmp", ".iml"}
	// A tool that fills a folder leaves one of these in it, whatever the folder is called.
	toolFiles = []string{"pyvenv.cfg", "cmakecache.txt", "cachedir.tag"}
)

func hasExtension(name string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(path.Ext(name)))
}

// isJunk says that an editor, a tool or the system made the entry, not a person.
func (r *reader) isJunk(e *entry) bool {
	name := strings.ToLower(e.name)
	return slices.Contains(junkNames, name) && !(e.folder && name == "4913") ||
		!e.folder && hasExtension(name, junkExtensions...) ||
		strings.HasSuffix(name, ".dsym") || strings.HasSuffix(name, "~") ||
		isHidden(name) && (e.folder || !r.IsSource(name) || r.Rank(name) > 0 || editorCopy().MatchString(name))
}

// editorCopy matches the copies and lock files that are named after a source file.
var editorCopy = lazy.Regexp(`^(\._|\.#|~\$|#.*#$)`)

func isHidden(name string) bool {
	return strings.HasPrefix(name, ".") || editorCopy().MatchString(name)
}

func withoutJunk(entries []*entry) []*entry {
	return slices.DeleteFunc(slices.Clone(entries), func(e *entry) bool { return e.junk })
}

var errToolFolder = errors.New("is a virtual environment or a build folder")

// isToolFolder is false for a folder that also has sources, as after "python -m venv .".
func (r *reader) isToolFolder(entries []*entry) bool {
	marked := slices.ContainsFunc(entries, func(e *entry) bool { return slices.Contains(toolFiles, strings.ToLower(e.name)) })
	return marked && !slices.ContainsFunc(entries, r.isCertainProgram)
}

func (r *reader) isProgram(e *entry) bool { return !e.folder && r.IsSource(e.name) }

func (r *reader) isCertainProgram(e *entry) bool { return r.isProgram(e) && r.Rank(e.name) == 0 }

func (r *reader) mayBeProgram(e *entry) bool { return !e.junk && (e.holdsEntries() || r.isProgram(e)) }
