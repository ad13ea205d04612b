package board

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

func (r *request) json(status int, value any) error {
	body, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return r.send(status, "application/json", append(body, '\n'))
}

// readJSON decodes the body, a JSON object with no other fields than those of into.
func (r *request) readJSON(into any) error {
	body, err := io.ReadAll(transform.NewReader(r.Body, unicode.BOMOverride(transform.Nop)))
	if asRefusal(err) != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	if err == nil {
		err = decoder.Decode(into)
	}
	wrongType, _ := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case wrongType != nil && wrongType.Field != "":
		return refuse(http.StatusBadRequest, "%q cannot be a JSON %.40s", wrongType.Field, wrongType.Value)
	case wrongType != nil, errors.Is(err, io.EOF), err == nil && len(bytes.TrimSpace(body[decoder.InputOffset():])) > 0:
		return refuse(http.StatusBadRequest, "the body must be one JSON object")
	case err != nil:
		return refuse(http.StatusBadRequest, "the body cannot be read: %.200s", strings.TrimPrefix(err.Error(), "json: "))
	}
	return nil
}

// looseText is a JSON string, or any other value as it was written: a part may be
// 1 or "1", and a function's input an object or the text of one.
type looseText string

func (t *looseText) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*string)(t)) != nil {
		*t = looseText(data)
	}
	return nil
}
