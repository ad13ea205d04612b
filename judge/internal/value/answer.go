package value

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"

	"github.com/gavel/gavel/internal/human"
)

// An answer is JSON: a function's result, or for a class a list with the result of each
// call after the constructor. Two objects are no results:
//
//	{"raises":E}             for a call that raises; E is a name, or true for any error
//	{"prints":S,"result":R}  around the whole, where what is printed counts
//
// appendKey keeps a map or a record from being written like either.
const (
	raisesKey   = "raises"
	printsKey   = "prints"
	raisesStart = `{"` + raisesKey + `":`
	printsStart = `{"` + printsKey + `":`
	resultStart = `,"result":`
)

// Raised is the result of a call that raises an error.
type Raised struct {
	// Name is empty where any error will do.
	Name string
	// A driver also gives the names of the classes that the error's derives from, and
	// its message.
	Bases, Message string
}

// Is reports whether the error is of the class of that name.
func (r Raised) Is(name string) bool {
	return r.Name == name || strings.Contains(" "+r.Bases+" ", " "+name+" ")
}

func (r Raised) String() string {
	return strings.TrimSuffix(cmp.Or(r.Name, "an error")+": "+r.Message, ": ")
}

// IsError reports whether a result is a Raised.
func IsError(result Value) bool {
	_, raised := result.(Raised)
	return raised
}

// IsRaised reports whether an answer, less its prints, says that the first call raises.
func IsRaised(answer []byte) bool { return bytes.HasPrefix(answer, []byte(raisesStart)) }

// EncodeAnswer takes a result for each call, or only that of a constructor that raises.
func (s *Signature) EncodeAnswer(calls []Call, results []Value) []byte {
	if _, raised := results[0].(Raised); raised || !s.Class {
		return appendJSON(nil, results[0], calls[0].shape, false)
	}
	b := []byte{'['}
	for i, result := range results[1:] {
		b = appendJSON(append(b, ifElse(i > 0, ",", "")...), result, calls[i+1].shape, false)
	}
	return append(b, ']')
}

// DecodeAnswer is the reverse of EncodeAnswer.
func (s *Signature) DecodeAnswer(calls []Call, answer []byte) ([]Value, error) {
	r := &jsonReader{string(answer)}
	results, err := s.readResults(calls, r, false)
	if err != nil {
		return nil, err
	}
	return results, r.end()
}

// ExpectFromTOML reads an author's results. With lastRaises, that of a class's last
// call may be left out, and is nil.
func (s *Signature) ExpectFromTOML(calls []Call, v any, lastRaises bool) ([]Value, error) {
	if !s.Class {
		result, err := calls[0].Result.FromTOML(v)
		return []Value{result}, err
	}
	return s.readResults(calls, tomlSource{v}, lastRaises)
}

// A raiseSource can tell the result of a call that raises.
type raiseSource interface{ raised() (Raised, bool) }

func readResult(f *Function, from source) (Value, error) {
	if raised, ok := from.(raiseSource).raised(); ok {
		return raised, nil
	}
	return f.result.read(from)
}

func (s *Signature) readResults(calls []Call, from source, lastRaises bool) ([]Value, error) {
	if raised, ok := from.(raiseSource).raised(); ok {
		return []Value{raised}, nil
	} else if !s.Class {
		result, err := calls[0].result.read(from)
		return []Value{result}, err
	}
	methods := calls[1:]
	miscounted := func(found string) error {
		return &mismatch{found, human.Count(len(methods), "result") + ", one for each call and none for the constructor"}
	}
	results, err := from.list(&Type{def: &definition{name: "list of results"}}, func(i int, from source) (Value, error) {
		if i == len(methods) {
			return nil, miscounted("more")
		} else if lastRaises && i == len(methods)-1 && from.null(&methods[i].Result) {
			return nil, nil
		}
		result, err := readResult(methods[i].Function, from)
		if err != nil {
			err = Named(fmt.Sprintf("[%d], the result of %s", i, methods[i].Brief()), Named(ifElse(isPlaced(err), ": result", ""), err))
		}
		return result, err
	})
	if lastRaises && len(results) == len(methods)-1 {
		results = append(results, nil)
	}
	if err == nil && len(results) < len(methods) {
		err = miscounted(fmt.Sprint(len(results)))
	}
	return append([]Value{nil}, results...), err
}

func (r *jsonReader) raised() (Raised, bool) {
	if r.skipSpace(); !strings.HasPrefix(r.rest, "{") {
		return Raised{}, false
	}
	ahead := jsonReader{r.rest[1:]}
	ahead.skipSpace()
	var name string
	var ok bool
	if ahead.rest, ok = strings.CutPrefix(ahead.rest, `"`+raisesKey+`"`); ok && ahead.take(':') {
		var err error
		if name, err = ahead.text(""); (err == nil || ahead.word() == "true") && ahead.take('}') {
			*r = ahead
			return Raised{Name: name}, true
		}
	}
	return Raised{}, false
}

func (s tomlSource) raised() (Raised, bool) {
	if r := s.json("{"); r != nil {
		return r.raised()
	}
	table, _ := s.v.(map[string]any)
	name, named := table[raisesKey].(string)
	return Raised{Name: name}, len(table) == 1 && (named || table[raisesKey] == true)
}

// WithPrints returns an answer under which the calls must print the text.
func WithPrints(answer []byte, printed string) []byte {
	return append(append(append(appendString([]byte(printsStart), printed), resultStart...), answer...), '}')
}

// CutPrints is the reverse of WithPrints. Where prints are free, printed is nil.
func CutPrints(whole []byte) (answer []byte, printed *string) {
	rest, found := bytes.CutPrefix(bytes.TrimSpace(whole), []byte(printsStart))
	if !found {
		return whole, nil
	}
	r := jsonReader{string(rest)}
	text, _ := r.text("") // A damaged answer then fails to decode.
	return []byte(strings.TrimSuffix(strings.TrimPrefix(r.rest, resultStart), "}")), &text
}

// ShowAnswer writes an answer for people.
func ShowAnswer(whole []byte) string {
	answer, printed := CutPrints(whole)
	shown := string(answer)
	if raised, ok := (&jsonReader{shown}).raised(); ok {
		shown = "raises " + raised.String()
	}
	if printed != nil {
		return ifElse(shown == "null", "", shown+"\n") + "prints:\n" + *printed
	}
	return shown
}
