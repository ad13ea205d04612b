// Package markdown parses a problem's statement: CommonMark with tables, footnotes,
// struck-out text, maths between $ or $$, and {width=50%} after a picture.
package markdown

import (
	"bytes"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/gavel/gavel/internal/lazy"
)

var widthSuffix = lazy.Regexp(`^\{width=([0-9]{1,4}%?)\}`)

// Parse drops a title at the top, since whatever shows a statement has one already. It
// also returns a renderer of HTML, in which those given come before the usual ones.
func Parse(source []byte, renderers ...util.PrioritizedValue) (ast.Node, renderer.Renderer) {
	engine := goldmark.New(
		goldmark.WithParser(parser.NewParser(
			parser.WithBlockParsers(blockParsers()...),
			parser.WithInlineParsers(append(parser.DefaultInlineParsers(), util.Prioritized(inlineMaths{}, 150))...),
			parser.WithParagraphTransformers(append(parser.DefaultParagraphTransformers(), util.Prioritized(tablesWithFormulas{bytes.Clone(source)}, 150))...))),
		goldmark.WithExtensions(extension.Strikethrough, extension.Footnote,
			// The default is a style attribute, which the policy of the board's pages forbids.
			extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))),
		goldmark.WithRendererOptions(renderer.WithNodeRenderers(renderers...)))
	document := engine.Parser().Parse(text.NewReader(source))
	if heading, ok := document.FirstChild().(*ast.Heading); ok && heading.Level == 1 {
		document.RemoveChild(document, heading)
	}
	for _, node := range Descendants(document) {
		if after, ok := node.NextSibling().(*ast.Text); ok && node.Kind() == ast.KindImage {
			if match := widthSuffix().FindSubmatch(after.Value(source)); match != nil {
				node.SetAttributeString("width", match[1])
				after.Segment.Start += len(match[0])
			}
		}
	}
	return document, engine.Renderer()
}

// Descendants returns the nodes below root, in the order of the text.
func Descendants(root ast.Node) []ast.Node {
	var nodes []ast.Node
	for child := root.FirstChild(); child != nil; child = child.NextSibling() {
		nodes = append(append(nodes, child), Descendants(child)...)
	}
	return nodes
}
