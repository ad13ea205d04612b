package report

import (
	"strings"
	"text/template"

	"github.com/gavel/gavel/internal/human"
)

// templateFuncs serve the HTML report and the feedback files.
var templateFuncs = template.FuncMap{
	"line": SafeLine, "text": Safe, "trim": strings.TrimSpace, "join": strings.Join,
	"count": human.Count, "millis": millis, "bytes": Bytes, "score": scoreOrDash,
	"verdictName": verdictName, "mark": htmlMark, "usage": usageAtMost,
	"ran": ran, "passed": casesPassed, "subscores": subscoresOf, "fields": shownFields, "fieldsText": fieldsText,
	"fullMarksNote": fullMarksNote, "detail": gotOrNothing,
	"decimal": func(x float64) string { return decimal(x, 2) },
	"kib":     func(n int64) string { return Bytes(n << 10) },
}
