package latex

import "strconv"

// macro is a command that the statement has defined.
type macro struct {
	parameters int
	// optional says that the first argument is in square brackets, or else fallback.
	optional bool
	fallback []token
	body     []token
}

// newCommand reads \newcommand{\name}[2][fallback]{body}.
func (s *scope) newCommand() {
	s.accept(char("*"))
	name := plain(s.argument())
	var m macro
	s.skipSpace()
	count, _ := s.option()
	m.parameters, _ = strconv.Atoi(plain(count))
	m.fallback, m.optional = s.option()
	m.body = s.argument()
	s.macros[name] = m
}

// def reads \def\name#1#2{body}.
func (s *scope) def() {
	name := s.next().text
	var m macro
	for _, t := range s.until(char("{")) {
		if t == char("#") {
			m.parameters++
		}
	}
	m.body = s.until(char("}"))
	s.macros[name] = m
}

// expand replaces a macro or a constant that r has just given with its meaning.
func (c *converter) expand(r *reader, t token) bool {
	m, ok := c.macros[t.text]
	if !ok && t.text == "constant" {
		r.unread(c.tokenize(c.Constants[plain(r.argument())])...)
		return true
	}
	if !ok {
		return false
	}
	const maxParameters = 9
	arguments := map[string][]token{"#": {char("#")}}
	for i := 1; i <= min(m.parameters, maxParameters); i++ {
		if i > 1 || !m.optional {
			arguments[strconv.Itoa(i)] = r.argument()
		} else if option, given := r.option(); given {
			arguments["1"] = option
		} else {
			arguments["1"] = m.fallback
		}
	}
	var body []token
	for i := 0; i < len(m.body) && c.work+len(body) <= maxWork; i++ {
		if m.body[i] == char("#") && i+1 < len(m.body) {
			i++
			body = append(body, arguments[m.body[i].text]...)
		} else {
			body = append(body, m.body[i])
		}
	}
	c.work += len(m.body)
	r.unread(body...)
	return true
}
