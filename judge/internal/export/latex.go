package export

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	extast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/util"

	"github.com/gavel/gavel/internal/lazy"
	"github.com/gavel/gavel/internal/markdown"
)

// latexWriter keeps to the LaTeX that the format promises on every judge.
type latexWriter struct {
	source []byte
	// picture returns the file for an address, or "".
	picture   func(address string) string
	footnotes map[int]ast.Node
}

func toLaTeX(statement string, picture func(address string) string) string {
	w := &latexWriter{source: []byte(statement), picture: picture, footnotes: map[int]ast.Node{}}
	document, _ := markdown.Parse(w.source)
	for _, node := range markdown.Descendants(document) {
		if note, ok := node.(*extast.Footnote); ok {
			w.footnotes[note.Index] = note
		}
	}
	return w.inside(document, "\n\n")
}

// The statement's font has none of the signs, and would set -- as a dash and << as a quote.
var escaper = sync.OnceValue(func() *strings.Replacer {
	pairs := []string{
		`\`, `\textbackslash{}`, "~", `\textasciitilde{}`, "^", `\textasciicircum{}`, "`", `\textasciigrave{}`, "\u00a0", "~",
		"<<", "<{}<{}", ">>", ">{}>{}", "--", "-{}-{}", "''", "'{}'{}", "[", "{[}",
	}
	for _, c := range "#$%&_{}" {
		pairs = append(pairs, string(c), `\`+string(c))
	}
	for sign := range strings.FieldsSeq(`≤\le ≥\ge ≠\ne ≈\approx ∞\infty →\to ←\gets ↔\leftrightarrow ∈\in ∑\sum √\surd −- ⌊\lfloor ⌋\rfloor ⌈\lceil ⌉\rceil π\pi ⊕\oplus
		⁰^0 ⁴^4 ⁵^5 ⁶^6 ⁷^7 ⁸^8 ⁹^9 ⁻^- ⁿ^n ₀_0 ₁_1 ₂_2 ₃_3 ᵢ_i ₙ_n`) {
		first := string([]rune(sign)[0])
		pairs = append(pairs, first, "${"+sign[len(first):]+"}$")
	}
	return strings.NewReplacer(pairs...)
})

// escape joins the formulas of signs in a row, which would otherwise meet in a $$.
func escape(text string) string { return strings.ReplaceAll(escaper().Replace(text), "}$${", "}{") }

func (w *latexWriter) inside(parent ast.Node, between string) string {
	var pieces []string
	for child := parent.FirstChild(); child != nil; child = child.NextSibling() {
		if piece := w.write(child); piece != "" {
			if n := len(pieces); n > 0 && strings.HasSuffix(pieces[n-1], "$") && piece[0] == '$' && between == "" {
				piece = "{}" + piece
			}
			pieces = append(pieces, piece)
		}
	}
	return strings.Join(pieces, between)
}

func environment(name, body string) string {
	end, _, _ := strings.Cut(name, "}")
	return `\begin{` + name + "}\n" + body + "\n" + `\end{` + end + "}"
}

func (w *latexWriter) write(node ast.Node) string {
	switch node := node.(type) {
	case *ast.Heading:
		if node.Level > 2 {
			return `\subsection*{` + w.inside(node, "") + "}"
		}
		return `\section*{` + w.inside(node, "") + "}"
	case *ast.Blockquote:
		return environment("quote", w.inside(node, "\n\n"))
	case *ast.List:
		if node.IsOrdered() {
			return environment("enumerate", w.inside(node, "\n"))
		}
		return environment("itemize", w.inside(node, "\n"))
	case *ast.ListItem:
		return `\item ` + w.inside(node, "\n\n")
	case *ast.CodeBlock, *ast.FencedCodeBlock:
		code := strings.TrimSuffix(string(node.Lines().Value(w.source)), "\n")
		return environment("verbatim", strings.NewReplacer("\t", "    ", `\end{verbatim}`, `\end {verbatim}`).Replace(code))
	case *ast.ThematicBreak:
		return environment("center", "* * *")
	case *ast.HTMLBlock:
		raw := node.Lines().Value(w.source)
		if node.HasClosure() {
			raw = append(raw, node.ClosureLine.Value(w.source)...)
		}
		return strings.TrimSpace(escape(string(htmlComment().ReplaceAll(raw, nil))))
	case *extast.Table:
		return w.table(node)
	case *extast.TableHeader, *extast.TableRow:
		return w.row(node)
	case *extast.FootnoteList:
		return ""
	case *markdown.FormulaBlock:
		return displayed(node.Lines().Value(w.source))
	}
	return w.inline(node)
}

func displayed(tex []byte) string { return `\[` + string(bytes.TrimSpace(tex)) + "\n" + `\]` }

var (
	htmlComment = lazy.Regexp(`(?s)<!--.*?(?:-->|$)`)
	lineBreak   = lazy.Regexp(`(?i)^<br ?/?>$`)
)

func (w *latexWriter) inline(node ast.Node) string {
	switch node := node.(type) {
	case *ast.Text:
		text := node.Value(w.source)
		if !node.IsRaw() {
			text = util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations(text)))
		}
		switch {
		case node.HardLineBreak():
			return escape(string(text)) + "\\\\\n"
		case node.SoftLineBreak():
			return escape(string(text)) + "\n"
		}
		return escape(string(text))
	case *ast.String:
		return escape(string(node.Value))
	case *ast.CodeSpan:
		return `\texttt{` + strings.ReplaceAll(w.inside(node, ""), "  ", " ~") + "}"
	case *ast.Emphasis:
		return []string{`\emph{`, `\textbf{`}[node.Level-1] + w.inside(node, "") + "}"
	case *extast.Strikethrough:
		return `\sout{` + w.inside(node, "") + "}"
	case *ast.Link:
		return link(node.Destination, w.inside(node, ""))
	case *ast.AutoLink:
		return link(node.URL(w.source), escape(string(node.Label(w.source))))
	case *ast.Image:
		return w.image(node)
	case *ast.RawHTML:
		return w.tag(node)
	case *extast.FootnoteLink:
		// A note that refers to itself would have no end.
		note := w.footnotes[node.Index]
		delete(w.footnotes, node.Index)
		defer func() { w.footnotes[node.Index] = note }()
		if note != nil {
			return `\footnote{` + w.inside(note, " ") + "}"
		}
	case *markdown.Formula:
		if node.Display {
			return displayed(node.TeX)
		}
		return "$" + string(node.TeX) + "$"
	}
	return w.inside(node, "")
}

func link(address []byte, text string) string {
	return `\href{` + strings.NewReplacer("%", `\%`, "#", `\#`).Replace(string(util.URLEscape(address, true))) + "}{" + text + "}"
}

// tag keeps the tags that the board does. It shows any other as text, and so one that has no partner.
func (w *latexWriter) tag(node *ast.RawHTML) string {
	name := func(n ast.Node) string {
		if raw, ok := n.(*ast.RawHTML); ok {
			return strings.ToLower(string(raw.Segments.Value(w.source)))
		}
		return ""
	}
	command := map[string]string{"<sup>": `\textsuperscript{`, "<sub>": `\textsubscript{`}[name(node)]
	for end := node.NextSibling(); end != nil && command != ""; end = end.NextSibling() {
		if name(end) != "</"+name(node)[1:] {
			continue
		}
		parent, inner := node.Parent(), ast.NewTextBlock()
		for node.NextSibling() != end {
			inner.AppendChild(inner, node.NextSibling())
		}
		parent.RemoveChild(parent, end)
		return command + w.inside(inner, "") + "}"
	}
	if lineBreak().MatchString(name(node)) {
		return `\mbox{}\newline{}`
	}
	return escape(string(htmlComment().ReplaceAll(node.Segments.Value(w.source), nil)))
}

func (w *latexWriter) image(node *ast.Image) string {
	file := w.picture(string(node.Destination))
	if file == "" {
		return w.inside(node, "")
	}
	// The board's column of text is about this many pixels wide.
	const columnPixels = 700
	share := 0.6
	if width, ok := node.AttributeString("width"); ok {
		digits, percent := strings.CutSuffix(string(width.([]byte)), "%")
		n, _ := strconv.ParseFloat(digits, 64)
		if share = n / columnPixels; percent {
			share = n / 100
		}
	}
	return fmt.Sprintf(`\includegraphics[width=%.2f\textwidth]{%s}`, min(share, 1), file)
}

func (w *latexWriter) table(node *extast.Table) string {
	columns := ""
	for _, alignment := range node.Alignments {
		columns += map[extast.Alignment]string{extast.AlignRight: "r", extast.AlignCenter: "c", extast.AlignLeft: "l", extast.AlignNone: "l"}[alignment]
	}
	return environment("center", environment("tabular}{"+columns, w.inside(node, "\n")))
}

func (w *latexWriter) row(node ast.Node) string {
	var cells []string
	for cell := node.FirstChild(); cell != nil; cell = cell.NextSibling() {
		cells = append(cells, w.inside(cell, ""))
	}
	row := strings.Join(cells, " & ")
	switch {
	case node.Kind() != extast.KindTableHeader:
		return row + ` \\`
	case strings.Trim(row, " &") == "":
		return ""
	}
	return row + ` \\ \hline`
}
