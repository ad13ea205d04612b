package board

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/gavel/gavel/cmd/internal/board/contests"
	"github.com/gavel/gavel/cmd/internal/store"
	"github.com/gavel/gavel/internal/human"
)

// policy lets a page load only from the board. The nonce is for the editor's styles.
const policy = "default-src 'none'; script-src 'self'; style-src 'self' 'nonce-%s'; img-src 'self' data:; font-src 'self'; " +
	"connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

type request struct {
	*http.Request
	w      *response
	viewer Viewer
	// session is the secret of the cookie that signed the user in, if one did.
	session string
	nonce   string
	// contest is the one that the page belongs to, if any.
	contest *contests.Contest
}

func (r *request) isAPI() bool {
	return strings.HasPrefix(r.URL.Path, "/api/") || r.URL.Path == "/metrics"
}

// wantsFragment says that a page's script is asking, for a piece of that page.
func (r *request) wantsFragment() bool { return r.Header.Get("X-Fragment") != "" }

func (r *request) send(status int, contentType string, body []byte) error {
	r.w.Header().Set("Content-Type", contentType)
	r.w.WriteHeader(status)
	r.w.Write(body)
	return nil
}

func (r *request) redirect(to string) error {
	http.Redirect(r.w, r.Request, to, http.StatusSeeOther)
	return nil
}

// number reads a query parameter or form field. It is 0 where that is absent.
func (r *request) number(name string) (int64, error) {
	n, err := strconv.ParseInt(cmp.Or(r.FormValue(name), "0"), 10, 64)
	if err != nil || n < 0 {
		return 0, refuse(http.StatusBadRequest, "%q must be a whole number", name)
	}
	return n, nil
}

// pathID reads the ID in the address. What is no number gives 0, which names nothing.
func (r *request) pathID() int64 {
	id, _ := strconv.ParseInt(r.PathValue("id"), 10, 64)
	return id
}

type response struct {
	http.ResponseWriter
	status int
}

func (w *response) WriteHeader(status int) {
	w.status = status
	w.ResponseWriter.WriteHeader(status)
}

func (w *response) Unwrap() http.ResponseWriter { return w.ResponseWriter }

// refusal is an error that the client may read.
type refusal struct {
	status int
	text   string
}

func (r *refusal) Error() string { return r.text }

func refuse(status int, format string, args ...any) error {
	return &refusal{status, fmt.Sprintf(format, args...)}
}

func ifNotFound(err, instead error) error {
	if errors.Is(err, store.ErrNotFound) {
		return instead
	}
	return err
}

// asRefusal returns what err tells the client, or nil where err is only for the log.
func asRefusal(err error) *refusal {
	if text, ok := errors.AsType[store.Refusal](err); ok {
		return &refusal{http.StatusBadRequest, string(text)}
	}
	if text, ok := errors.AsType[contests.Conflict](err); ok {
		return &refusal{http.StatusConflict, string(text)}
	}
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return &refusal{http.StatusRequestEntityTooLarge, "the request is larger than " + human.Bytes(tooLarge.Limit)}
	}
	refused, _ := errors.AsType[*refusal](err)
	return refused
}

func (b *Board) handler(route route) http.HandlerFunc {
	return func(w http.ResponseWriter, plain *http.Request) {
		start := time.Now()
		plain.Body = http.MaxBytesReader(w, plain.Body, route.maxBody)
		r := &request{Request: plain, w: &response{ResponseWriter: w}, nonce: rand.Text(), viewer: b.newViewer()}
		header := w.Header()
		header.Set("Content-Security-Policy", fmt.Sprintf(policy, r.nonce))
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")

		err := b.authorize(r, route)
		if err == nil {
			err = route.handle(r)
		}
		if err != nil && r.Context().Err() == nil {
			b.fail(r, err)
		}

		status, took := cmp.Or(r.w.status, http.StatusOK), time.Since(start)
		b.metrics.requests.WithLabelValues(route.pattern, strconv.Itoa(status)).Observe(took.Seconds())
		level := slog.LevelDebug
		if r.Method == http.MethodPost {
			level = slog.LevelInfo
		}
		b.log.Log(r.Context(), level, "request", "method", r.Method, "path", r.URL.Path, "status", status,
			"user", r.viewer.Name, "client", b.client(r), "took", took.Round(time.Microsecond))
	}
}

// fail answers with an error, in the form that the client asked in.
func (b *Board) fail(r *request, err error) {
	refused := asRefusal(err)
	if refused == nil {
		b.log.Error("a request failed", "path", r.URL.Path, "error", err)
		refused = &refusal{http.StatusInternalServerError, "the board failed: try again, and if it keeps failing, tell whoever runs it to look at its log"}
	}
	switch {
	case r.w.status != 0: // too late to say so
	case r.isCLICS():
		r.failCLICS(refused)
	case r.isAPI():
		if refused.status == http.StatusUnauthorized {
			r.w.Header().Set("WWW-Authenticate", "Bearer")
		}
		r.json(refused.status, map[string]string{"error": refused.text})
	case r.wantsFragment():
		http.Error(r.w, sentence(refused.text), refused.status)
	case refused.status == http.StatusUnauthorized && r.Method == http.MethodGet:
		r.redirect("/signin?next=" + url.QueryEscape(r.URL.RequestURI()))
	default:
		// Without a script, the form's page is gone by now, and the code would be with it.
		page := struct {
			Status          int
			Source, Problem string
		}{refused.status, r.PostForm.Get("source"), r.PathValue("slug")}
		if err := b.render(r, "error", http.StatusText(refused.status), page, refused); err != nil {
			http.Error(r.w, refused.text, refused.status)
		}
	}
}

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
