package statement

import (
	"io/fs"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
)

var imageExtensions = []string{".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".svg", ".pdf"}

// placeImage points an image at the board, or makes it a link if a page cannot show it.
func (s *Statement) placeImage(image *ast.Image, base string) {
	address, err := url.Parse(string(image.Destination))
	switch {
	case err == nil && address.Scheme == "data":
	case err != nil || address.Scheme != "" || address.Host != "":
		replaceWithLink(image, "image")
	default:
		s.placeFile(image, path.Clean(address.Path), base)
	}
}

func (s *Statement) placeFile(image *ast.Image, name, base string) {
	extension := strings.ToLower(path.Ext(name))
	if !fs.ValidPath(name) || !slices.Contains(imageExtensions, extension) {
		s.refused = append(s.refused, name)
		replaceWithLink(image, "image")
		return
	}
	s.Images = append(s.Images, name)
	image.Destination = []byte(base + (&url.URL{Path: name}).EscapedPath())
	if extension == ".pdf" {
		// Browsers do not display a PDF under the policy that images are served with.
		replaceWithLink(image, "Picture: "+path.Base(name)).SetAttributeString("download", "")
	}
}

func replaceWithLink(image *ast.Image, defaultText string) *ast.Link {
	link := ast.NewLink()
	link.Destination = image.Destination
	for child := image.FirstChild(); child != nil; child = image.FirstChild() {
		link.AppendChild(link, child)
	}
	if !link.HasChildren() {
		link.AppendChild(link, ast.NewString([]byte(defaultText)))
	}
	image.Parent().ReplaceChild(image.Parent(), image, link)
	return link
}

// MissingImages lists the pictures that the statement names and the board cannot
// serve from dir: those that are not there, lie outside it, or have no known format.
func (s Statement) MissingImages(dir string) []string {
	missing := slices.Clone(s.refused)
	for _, name := range s.Images {
		if !isFileIn(dir, name) {
			missing = append(missing, name)
		}
	}
	slices.Sort(missing)
	return slices.Compact(missing)
}

func isFileIn(dir, name string) bool {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return false
	}
	defer root.Close()
	info, err := root.Stat(name)
	return err == nil && info.Mode().IsRegular()
}
