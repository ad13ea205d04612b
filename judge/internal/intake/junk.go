package intake

import (
	"errors"
	"path"
	"slices"
	"strings"
)

// All in lower case.
var (
	junkNames = []string{"__macosx", "__pycache__", "node_modules", "venv", "thumbs.db", "desktop.ini",
		"icon\r", "4913" /* Vim tests a folder with this file on each save */}
	junkExtensions = []string{".class", ".pyc", ".o", ".gch", ".swp", ".swo", ".bak", ".orig", ".tmp", ".iml"}
	junkPrefixes   = []string{"._", ".#", "~$"}
	// A tool that fills a folder leaves one of these in it, whatever the folder is called.
	toolFiles = []string{"pyvenv.cfg", "cmakecache.txt", "cachedir.tag"}

	// No program needs these, and a write-up must not push its program past the size limit.
	documentExtensions = []string{".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages", ".ppt", ".pptx", ".xls", ".xlsx",
		".png", ".jpg", ".jpeg", ".gif", ".heic", ".mp4", ".mov", ".exe", ".dll", ".pdb", ".obj"}
	archiveExtensions = []string{".7z", ".rar", ".tar", ".gz", ".tgz", ".bz2", ".xz"}
)

func hasExtension(name string, extensions []string) bool {
	return slices.Contains(extensions, strings.ToLower(path.Ext(name)))
}

// isJunk says that an editor, a tool or the system made the entry, not a person.
func (r *reader) isJunk(e *entry) bool {
	name := strings.ToLower(e.name)
	return slices.Contains(junkNames, name) && !(e.folder && name == "4913") ||
		!e.folder && hasExtension(name, junkExtensions) ||
		strings.HasSuffix(name, ".dsym") || strings.HasSuffix(name, "~") ||
		slices.ContainsFunc(junkPrefixes, func(p string) bool { return strings.HasPrefix(name, p) }) ||
		strings.HasPrefix(name, "#") && strings.HasSuffix(name, "#") ||
		strings.HasPrefix(name, ".") && (e.folder || !r.IsSource(name))
}

var errToolFolder = errors.New("is a virtual environment or a build folder")

// isToolFolder is false for a folder that also has sources, as after "python -m venv .".
func (r *reader) isToolFolder(entries []*entry) bool {
	marked := slices.ContainsFunc(entries, func(e *entry) bool { return slices.Contains(toolFiles, strings.ToLower(e.name)) })
	return marked && !slices.ContainsFunc(entries, r.isProgram)
}

func (r *reader) isProgram(e *entry) bool { return !e.folder && r.IsSource(e.name) }

// whyNoProgram says why a lone file that is no source cannot be graded.
func whyNoProgram(name string) string {
	switch {
	case hasExtension(name, archiveExtensions):
		return "is an archive, but not a zip"
	case path.Ext(name) == "":
		return "has no extension to tell its language by"
	}
	return "is not a program in a known language"
}
