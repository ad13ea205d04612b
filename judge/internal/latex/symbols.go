package latex

var ligatures = map[string]string{"`": "‘", "``": "“", "'": "’", "''": "”", "--": "–", "---": "—"}

var guillemets = map[string]string{"<": "«", ">": "»"}

// symbols are the commands that stand for text.
var symbols = map[string]string{
	"#": "#", "$": "$", "%": "%", "&": "&", "_": "_", "{": "{", "}": "}",
	"": " ", ",": "\u202f", ":": " ", ";": " ", "space": " ", "enspace": "\u2002", "quad": "\u2003", "qquad": "\u2003\u2003", "hfill": " ",
	"aa": "å", "AA": "Å", "ae": "æ", "AE": "Æ", "o": "ø", "O": "Ø", "oe": "œ", "OE": "Œ", "ss": "ß", "l": "ł", "L": "Ł", "i": "ı",
	"dh": "ð", "DH": "Ð", "th": "þ", "TH": "Þ",
	"dots": "…", "ldots": "…", "textellipsis": "…", "textendash": "–", "textemdash": "—", "textbullet": "•", "slash": "/",
	"textbackslash": `\`, "textasciitilde": "~", "textasciicircum": "^", "textasciigrave": "`", "textunderscore": "_",
	"textbar": "|", "textless": "<", "textgreater": ">", "textbraceleft": "{", "textbraceright": "}", "textvisiblespace": "␣",
	"textquotedbl": `"`, "textquotesingle": "'", "textquotedblleft": "“", "textquotedblright": "”", "textquoteleft": "‘", "textquoteright": "’",
	"lq": "‘", "rq": "’", "guillemotleft": "«", "guillemotright": "»",
	"textdegree": "°", "texttimes": "×", "textpm": "±", "textmu": "µ", "S": "§", "P": "¶", "dag": "†", "checkmark": "✓",
	"textdollar": "$", "pounds": "£", "euro": "€", "texteuro": "€",
	"copyright": "©", "textcopyright": "©", "textregistered": "®", "texttrademark": "™", "TeX": "TeX", "LaTeX": "LaTeX",
}

// accents are the combining marks of the commands that put one on a letter.
var accents = map[string]rune{
	"`": 0x300, "'": 0x301, "^": 0x302, "~": 0x303, "=": 0x304, "u": 0x306, ".": 0x307, `"`: 0x308,
	"r": 0x30a, "H": 0x30b, "v": 0x30c, "d": 0x323, "c": 0x327, "k": 0x328,
}

// bareAccents are what an accent with no letter is used for.
var bareAccents = map[rune]string{0x300: "`", 0x302: "^", 0x303: "~"}

func setBold(f *font)   { f.bold = true }
func setItalic(f *font) { f.italic = true }
func setCode(f *font)   { f.code = true }
func setNormal(f *font) { *f = font{} }

// fontSwitches change the font for the rest of a group.
var fontSwitches = map[string]func(*font){
	"bf": setBold, "bfseries": setBold, "it": setItalic, "itshape": setItalic, "sl": setItalic, "slshape": setItalic,
	"tt": setCode, "ttfamily": setCode, "rm": setNormal, "normalfont": setNormal,
	"em": func(f *font) { f.italic = !f.italic },
}

// fontCommands apply a switch to their argument.
var fontCommands = map[string]string{
	"textbf": "bf", "textit": "it", "textsl": "it", "underline": "it", "emph": "em", "texttt": "tt", "textrm": "rm", "textnormal": "rm",
}

var headingLevels = map[string]int{"chapter": 2, "section": 2, "subsection": 3, "subsubsection": 4, "paragraph": 4}

// ignoredArguments counts the first arguments of a command that are not text.
var ignoredArguments = map[string]int{
	"documentclass": 1, "usepackage": 1, "usetikzlibrary": 1, "pagestyle": 1, "thispagestyle": 1, "graphicspath": 1, "lstset": 1, "tikzset": 1,
	"vspace": 1, "hspace": 1, "phantom": 1, "color": 1, "textcolor": 1, "colorbox": 1, "rowcolor": 1, "cellcolor": 1, "cline": 1, "cmidrule": 1,
	"parbox": 1, "raisebox": 1, "scalebox": 1, "rotatebox": 1, "makebox": 0, "framebox": 0, "pagebreak": 0, "captionsetup": 1, "end": 1,
	"setlength": 2, "addtolength": 2, "setcounter": 2, "addtocounter": 2, "rule": 2, "resizebox": 2, "multicolumn": 2, "multirow": 2, "let": 2,
	"newcolumntype": 2, "definecolor": 3, "newenvironment": 3, "renewenvironment": 3,
}
