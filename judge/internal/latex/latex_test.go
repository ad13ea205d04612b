package latex

import (
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf8"
)

var options = Options{
	Dir:       "statement",
	Constants: map[string]string{"n": `10^5`},
	Files: fstest.MapFS{
		"statement/map.png": {}, "statement/map.pdf": {}, "statement/plan.pdf": {}, "top.jpg": {},
		"statement/part.tex": {Data: []byte(`\emph{more}`)},
		"statement/loop.tex": {Data: []byte(`a\input{loop}\input{loop}`)},
		"data/sample/1.in":   {Data: []byte("1 2\n")},
	},
}

// examples write ´ for a backtick.
var examples = [][2]string{
	{"a % gone\n  b%\n c\r\n% also\nd\n\ne 5\\%", "a bc d\n\ne 5%"},
	{"a % gone\n\nb", "a\n\nb"},
	{`\section*{Input}Two \subsection{$n$ lines}`, "## Input\n\nTwo\n\n### $n$ lines"},
	{`\begin{Output}One\end{Output}`, "## Output\n\nOne"},
	{`´´a'' ´b' 1--2---c~d\ldots`, "“a” ‘b’ 1–2—c\u00a0d…"},
	{`\"o \'{e} \c c \'\i{} \AA{}se \o l \^{}`, "ö é ç í Åse øl ^"},
	{`\textbf{a \emph{b}} {\em c \emph{d}} \texttt S \texttt{--x\_y}`, "**a** ***b*** *c* d ´S´ ´--x_y´"},
	{`un\emph{(do)}ne \textbf{a}\textit{b}`, "un<!-- -->*(do)*<!-- -->ne **a**<!-- -->*b*"},
	{`a*b* <i> [c](d) \$1 \& \#`, `a\*b\* \<i\> \[c\](d) \$1 \& \#`},
	{"- a\n\n1. b", "\\- a\n\n1\\. b"},
	{`a\\[2pt] b\\`, "a<br> b"},
	{`\verb|%\x| \verb!´!`, "´%\\x´ ´´ ´ ´´"},
	{"\\begin{verbatim}\n % ´´´\n\n\\end{itemize}\n\\end{verbatim}", "´´´´´´\n % ´´´\n\n\\end{itemize}\n´´´´´´"},
	{"\\begin{lstlisting}[language=C]\nx\n\\end{lstlisting}", "´´´\nx\n´´´"},
	{`\begin{itemize}\itemsep -2pt \item a \begin{enumerate}\item b\item c\end{enumerate} \item[Key] d\end{itemize}`, "- a\n  \n  1. b\n  1. c\n- **Key** d"},
	{`\begin{quote}a\par b\end{quote}`, "> a\n> \n> b"},
	{`$ 1 \le n $ and \(m\)5, \[a\] $$b$$`, "$1 \\le n$ and $m$<!-- -->5, $$a$$ $$b$$"},
	{`$a \mbox{ if $b$}\ $`, `$a \text{ if \(b\)}\ {}$`},
	{`\begin{align*}a &= b \label{x}\\ c\end{align*}`, `$$\begin{aligned}a &= b \\ c\end{aligned}$$`},
	{"$a\n\nb", "$a$\n\nb"},
	{`\begin{tabular}{|l|p{2cm}|r|}\hline A & B & C \\ \hline $|s|$ & \verb.|. & x\newline y \\ \multicolumn{2}{c}{d} & e \\ \hline\end{tabular}`,
		"| A | B | C |\n| --- | --- | --: |\n| $\\vert s\\vert$ | ´\\|´ | x<br>y |\n| d |  | e |"},
	{`\begin{tabular}{l@{:}c} a & b \\ c & d\end{tabular}`, "|  |  |\n| --- | :-: |\n| a | b |\n| c | d |"},
	{`\includegraphics[width=.5\textwidth]{map.pdf} \includegraphics{plan} \includegraphics{../top.jpg} \includegraphics{no file.png}`,
		"![](<statement/map.png>){width=50%} ![](<statement/plan.pdf>) ![](<top.jpg>) ![](<statement/no%20file.png>)"},
	{`\illustration{.3}{map.png}{A map}Text`, "![](<statement/map.png>){width=30%}<br>*A map*\n\nText"},
	{`See \ref{m}.\begin{figure}[!h]\centering\caption{A map}\label{m}\end{figure}`, "See 1.\n\nFigure 1: A map"},
	{`\begin{tikzpicture}\draw (0,0);\end{tikzpicture}`, drawingNote},
	{`a\footnote{b $c$}: d`, "a[^1]<!-- -->: d\n\n[^1]: b $c$"},
	{`\href{https://a.test/%20}{A} \url{https://a.test/_}`, `[A](<https://a.test/%20>) [https://a.test/\_](<https://a.test/_>)`},
	{`\newcommand{\two}[2][x]{#1+#2}\def\v#1{\vec#1}\two{y} $\two[\v a]b \le\constant{n}$`, `x+y $\vec a+b \le 10^5$`},
	{`\input{part} \input{../../x}\verbatiminput{../data/sample/1.in}`, "*more* (The file ../../x is missing.)\n\n´´´\n1 2\n´´´"},
	{`\vspace*{1cm}\noindent\unknown{a} \textcolor{red}{b} \begin{odd}c\end{odd}\iffalse d\fi`, "a b\n\nc"},
	{`a} \textbf{b \begin{itemize}\item c`, "a **b**\n\n- **c**"},
}

func TestConvert(t *testing.T) {
	for _, example := range examples {
		source, want := strings.ReplaceAll(example[0], "´", "`"), strings.ReplaceAll(example[1], "´", "`")
		if got := Convert(source, options).Markdown; got != want {
			t.Errorf("%s gives\n%q, want\n%q", source, got, want)
		}
	}
}

func TestTitle(t *testing.T) {
	if s := Convert(`\problemname{ The \emph{$N$} Qu\"eens \& co }Text`, options); s != (Statement{"The N Quëens & co", "Text"}) {
		t.Errorf("got %+v", s)
	}
}

func TestHostileStatementsAreCutShort(t *testing.T) {
	defer func(usual int) { maxWork = usual }(maxWork)
	maxWork = 50_000
	for _, source := range []string{
		`\def\a{\a}\a`,
		`\def\a{x\a\a}$\a$`,
		`\def\a#1{\a{#1#1}}\a x`,
		`\def\a{\footnote{\a\a}}\a`,
		`\def\a{\verb|` + strings.Repeat("x", 10_000) + `|\a}\a`,
		`\def\a{\includegraphics{x}\a}\a`,
		`\def\a{\begin{quote}\begin{itemize}\item\a\end{itemize}\end{quote}}\a`,
		`\input{loop}`,
		strings.Repeat("{", 10_000),
		`\verb|` + strings.Repeat("x", maxSource),
	} {
		got := Convert("Start. "+source, options).Markdown
		if !strings.HasPrefix(got, "Start.") || !strings.Contains(got, cutShortNote) || len(got) > maxMarkdown+1000 {
			t.Errorf("%.60s gives %d bytes: %.60q", source, len(got), got)
		}
	}
}

func FuzzConvert(f *testing.F) {
	for _, example := range examples {
		f.Add(example[0])
	}
	f.Fuzz(func(t *testing.T, source string) {
		if s := Convert(source, options); !utf8.ValidString(s.Title + s.Markdown) {
			t.Errorf("%q gives %+v", source, s)
		}
	})
}
