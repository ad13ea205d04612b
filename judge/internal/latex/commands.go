package latex

import (
	"fmt"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// command converts a command that is no macro. An unknown one leaves no trace, and
// its arguments are then converted like any group.
func (s *scope) command(name string) {
	if text, ok := symbols[name]; ok {
		s.text(text)
	} else if mark, ok := accents[name]; ok {
		s.accent(mark)
	} else if change, ok := fontSwitches[name]; ok {
		change(&s.font)
	} else if change, ok := fontSwitches[fontCommands[name]]; ok {
		inner := s.style
		change(&inner.font)
		s.write(s.out, s.argument(), inner)
	} else if level, ok := headingLevels[name]; ok {
		s.skipArguments(0)
		s.heading(level, s.line(s.argument(), style{depth: s.depth}))
	} else if n, ok := ignoredArguments[name]; ok {
		s.skipArguments(n)
	} else {
		s.specialCommand(name)
	}
}

func (s *scope) specialCommand(name string) {
	switch name {
	case "begin":
		s.environment(plain(s.argument()))
	case "newcommand", "renewcommand", "providecommand":
		s.newCommand()
	case "def":
		s.def()
	case "iffalse":
		s.cut(func(t token) bool { return t == cmd("else") || t == cmd("fi") })
	case "(":
		s.formula(s.untilInParagraph(cmd(")")), false)
	case "[":
		s.formula(s.until(cmd("]")), true)
	case "ensuremath":
		s.formula(s.argument(), false)
	case `\`, "newline", "linebreak":
		s.skipArguments(0)
		s.markup(lineBreak)
	case "par", "item":
		s.out.endParagraph()
	case "vskip", "hskip", "kern", "itemsep", "parskip", "parindent":
		s.skipLength()
	case "xspace":
		if t := s.peek(); t.kind != character || !strings.Contains(".,:;!?')-}", t.text) {
			s.text(" ")
		}
	case "textsuperscript":
		s.markup("<sup>" + s.line(s.argument(), s.style) + "</sup>")
	case "textsubscript":
		s.markup("<sub>" + s.line(s.argument(), s.style) + "</sub>")
	case "problemname":
		s.problemName()
	case "footnote":
		s.skipArguments(0)
		s.footnotes = append(s.footnotes, s.line(s.argument(), style{depth: s.depth}))
		s.markup(fmt.Sprintf("[^%d]", len(s.footnotes)))
	case "url":
		address := plain(s.argument())
		s.markup(link(escape(address), address))
	case "href":
		address := plain(s.argument())
		s.markup(link(s.line(s.argument(), s.style), address))
	case "caption":
		s.caption()
	case "label":
		s.labels[plain(s.argument())] = s.lastNumber
	case "ref":
		s.text(s.labels[plain(s.argument())])
	case "includegraphics":
		s.includeGraphics()
	case "illustration":
		s.illustration()
	case "input", "include":
		name := plain(s.argument())
		s.unread(s.tokenize(s.readFile(name, name+".tex"))...)
	case "verbatiminput", "lstinputlisting":
		s.option()
		s.verbatim(s.readFile(plain(s.argument())))
	}
}

func (s *scope) accent(mark rune) {
	letter := plain(s.argument()) // The dotless \i gives an i, as the composed letters need.
	if letter == "" {
		s.text(bareAccents[mark])
		return
	}
	s.text(norm.NFC.String(letter + string(mark)))
}

func (s *scope) heading(level int, line string) {
	if !s.oneLine {
		line = strings.Repeat("#", level) + " " + line
	}
	s.out.block(line)
}

func (s *scope) problemName() {
	var name writer
	s.write(&name, s.argument(), s.style)
	s.title = name.plainText()
}

func (s *scope) caption() {
	kind := "Figure"
	if s.inTableFloat {
		kind = "Table"
	}
	s.captions[kind]++
	s.lastNumber = strconv.Itoa(s.captions[kind])
	s.skipArguments(0)
	s.out.block(kind + " " + s.lastNumber + ": " + s.line(s.argument(), s.style))
}

func (s *scope) verbatim(text string) {
	text = strings.TrimRight(strings.TrimPrefix(text, "\n"), " \t\n")
	if !s.oneLine {
		fence := "``" + backticksAround(text)
		s.out.block(fence + "\n" + text + "\n" + fence)
		return
	}
	for line := range strings.SplitSeq(text, "\n") {
		s.out.add(span{text: line, font: font{code: true}})
		s.markup(lineBreak)
	}
}
