package board

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/gavel/gavel/cmd/internal/board/queue"
	"github.com/gavel/gavel/internal/testenv"
	"github.com/gavel/gavel/judge"
)

const rightShout = `print(input().upper() + "!")`

// must is for calls that are not what a test is about.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// site is a board on loopback, with the real engine.
type site struct {
	*Board
	t   *testing.T
	url string
}

// pythonOnly spares a test the search for every toolchain.
type pythonOnly struct{ queue.Backend }

func (p pythonOnly) Offers(ctx context.Context, language string) bool {
	return language == "python" && p.Backend.Offers(ctx, language)
}

// newSite serves a copy of testdata/workspace.txtar, unless adjust names another workspace.
func newSite(t *testing.T, adjust ...func(*Options)) *site {
	t.Helper()
	testenv.Need(t, "python3")
	local := &queue.Local{Jobs: 2}
	options := Options{
		Workspace: t.TempDir(), Data: t.TempDir(), Title: "gavel", Backend: pythonOnly{local},
		Log: slog.New(slog.NewTextHandler(t.Output(), &slog.HandlerOptions{Level: slog.LevelError})),
	}
	check(t, txtar.Write(must(txtar.ParseFile("testdata/workspace.txtar")), options.Workspace))
	for _, change := range adjust {
		change(&options)
	}
	engine, err := judge.Open(judge.Options{Workspace: options.Workspace, CacheDir: testenv.Cache(t), Jobs: 2, Hide: []string{options.Data}})
	if err != nil || engine.Sandbox() == "off" {
		testenv.Missing(t, fmt.Sprint("there is no sandbox: ", err))
	}
	options.Engine, local.Engine = engine, engine
	b, err := Open(options)
	check(t, err)
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	served := make(chan error)
	go func() { served <- b.Serve(t.Context(), listener) }()
	t.Cleanup(func() {
		check(t, <-served)
		check(t, b.Close())
		check(t, engine.Close())
	})
	return &site{b, t, "http://" + listener.Addr().String()}
}

// edit replaces text in a file of the workspace.
func (s *site) edit(name, old, new string) {
	s.t.Helper()
	path := filepath.Join(s.options.Workspace, name)
	text := string(must(os.ReadFile(path)))
	if !strings.Contains(text, old) {
		s.t.Fatalf("%s has no %q", name, old)
	}
	check(s.t, os.WriteFile(path, []byte(strings.Replace(text, old, new, 1)), 0o644))
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// client is a visitor with a cookie jar and perhaps a token.
type client struct {
	*site
	http   *http.Client
	token  string
	header http.Header
}

func (s *site) visitor() *client {
	c := &client{site: s, http: &http.Client{Jar: must(cookiejar.New(nil)), Transport: &http.Transport{}}, header: http.Header{}}
	context.AfterFunc(s.t.Context(), c.http.CloseIdleConnections)
	return c
}

// user returns a client that has a token and is signed in.
func (s *site) user(name string, admin bool) *client {
	s.t.Helper()
	c := s.visitor()
	c.token = must(s.store.AddUser(name, admin))
	c.post("/signin", "name", name, "password", c.token).expect(200)
	return c
}

type reply struct {
	*http.Response
	t    *testing.T
	text string
}

func (c *client) do(method, path, contentType, body string) reply {
	c.t.Helper()
	request := must(http.NewRequest(method, c.url+path, strings.NewReader(body)))
	request.Header = c.header.Clone()
	request.Header.Set("Content-Type", contentType)
	if c.token != "" {
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	response, err := c.http.Do(request)
	check(c.t, err)
	defer response.Body.Close()
	return reply{response, c.t, string(must(io.ReadAll(response.Body)))}
}

func (c *client) get(path string, args ...any) reply {
	c.t.Helper()
	if len(args) > 0 {
		path = fmt.Sprintf(path, args...)
	}
	return c.do("GET", path, "", "")
}

type object = map[string]any

func (c *client) call(route string, body object) reply {
	c.t.Helper()
	return c.do("POST", "/api/v1/"+route, "application/json", string(must(json.Marshal(body))))
}

// post sends a form of names and values as it is.
func (c *client) post(path string, fields ...string) reply {
	c.t.Helper()
	form := url.Values{}
	for i := 0; i < len(fields); i += 2 {
		form.Set(fields[i], fields[i+1])
	}
	return c.do("POST", path, "application/x-www-form-urlencoded", form.Encode())
}

// form sends a form as a page of the board would.
func (c *client) form(path string, fields ...string) reply {
	c.t.Helper()
	return c.post(path, append(fields, "csrf", c.get("/account").find(`name="csrf" value="([^"]+)"`))...)
}

// judged submits Python and returns the submission once it is done.
func (c *client) judged(problem, source string) submissionJSON {
	c.t.Helper()
	var accepted struct{ ID int64 }
	c.call("submissions", object{"problem": problem, "language": "python", "source": source}).expect(202).decode(&accepted)
	return c.await(accepted.ID)
}

func (c *client) await(id int64) (sub submissionJSON) {
	c.t.Helper()
	c.get("/api/v1/submissions/%d/events", id).expect(200, "event: done")
	c.get("/api/v1/submissions/%d", id).expect(200, `"status":"done"`).decode(&sub)
	return sub
}

func (r reply) expect(status int, texts ...string) reply {
	r.t.Helper()
	if r.StatusCode != status {
		r.t.Fatalf("%s %s: status %d, want %d\n%s", r.Request.Method, r.Request.URL.Path, r.StatusCode, status, r.text)
	}
	for _, text := range texts {
		if !strings.Contains(r.text, text) {
			r.t.Errorf("%s lacks %q:\n%s", r.Request.URL.Path, text, r.text)
		}
	}
	return r
}

func (r reply) lacks(texts ...string) reply {
	r.t.Helper()
	whole := fmt.Sprint(r.Header, r.text)
	for _, text := range texts {
		if strings.Contains(whole, text) {
			r.t.Errorf("%s shows %q:\n%s", r.Request.URL, text, whole)
		}
	}
	return r
}

func (r reply) decode(into any) {
	r.t.Helper()
	check(r.t, json.Unmarshal([]byte(r.text), into))
}

func (r reply) find(pattern string) string {
	r.t.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(r.text)
	if match == nil {
		r.t.Fatalf("%s lacks %s:\n%s", r.Request.URL.Path, pattern, r.text)
	}
	return match[1]
}
