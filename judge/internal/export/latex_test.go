package export

import (
	"strings"
	"testing"
)

func TestMarkdownBecomesLaTeX(t *testing.T) {
	picture := func(address string) string { return map[string]string{"a%20b.png": "a-b.png"}[address] }
	for markdown, want := range map[string]string{
		"# Title\n\n## Input\n\n### More":       "\\section*{Input}\n\n\\subsection*{More}",
		`100% of a_b & {c} \\input{x} #1 ~ ^`:   `100\% of a\_b \& \{c\} \textbackslash{}input\{x\} \#1 \textasciitilde{} \textasciicircum{}`,
		"$1 \\le a_i$ costs $5 or $10":          `$1 \le a_i$ costs \$5 or \$10`,
		"1 ≤ n ≤ 10⁵, 10⁻⁶ &lt; x":              `1 ${\le}$ n ${\le}$ 10${^5}$, 10${^-}{^6}$ < x`,
		"$$\n- a % b\n$$":                       "\\[- a % b\n\\]",
		"*a* **b** ~~c~~ `i--; a_b\\n`":         `\emph{a} \textbf{b} \sout{c} \texttt{i-{}-{}; a\_b\textbackslash{}n}`,
		"- [x]\n  1. b":                         "\\begin{itemize}\n\\item {[}x]\n\n\\begin{enumerate}\n\\item b\n\\end{enumerate}\n\\end{itemize}",
		"```\n  #\n\\end{verbatim}\n```":        "\\begin{verbatim}\n  #\n\\end {verbatim}\n\\end{verbatim}",
		"a|b\n-|-:\n$|x|$|2":                    "\\begin{center}\n\\begin{tabular}{lr}\na & b \\\\ \\hline\n$|x|$ & 2 \\\\\n\\end{tabular}\n\\end{center}",
		"![map](a%20b.png){width=50%}":          `\includegraphics[width=0.50\textwidth]{a-b.png}`,
		"![a map](lost.svg)":                    "a map",
		"[x](https://example.org/a%20b#c})":     `\href{https://example.org/a\%20b\#c\%7D}{x}`,
		"10<sup>*9*</sup> list<int><!-- no -->": `10\textsuperscript{\emph{9}} list<int>`,
		"a[^1]\n\n[^1]: b[^1]":                  `a\footnote{b}`,
	} {
		if got := strings.TrimSpace(toLaTeX(markdown, picture)); got != want {
			t.Errorf("%q:\n got %q\nwant %q", markdown, got, want)
		}
	}
}
