package board

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/gavel/gavel/cmd/internal/clics"
	"github.com/gavel/gavel/judge"
)

const clicsRoot = "/api/clics"

var errNoObject = refuse(http.StatusNotFound, "there is no such contest, endpoint or object")

// clicsAPI serves the CLICS Contest API.
type clicsAPI struct {
	*Board
	feeds  sync.Map // a contest's ID to its *feed
	logins logins
}

func (b *Board) clicsRoutes() []route {
	api := &clicsAPI{Board: b}
	routes := []route{{"GET /admin/contests/{id}/event-feed.ndjson", admins, 0, api.inContest(downloadFeed)}}
	for path, handle := range map[string]func(*request) error{
		"":                               information,
		"/{$}":                           information,
		"/contests":                      api.listContests,
		"/contests/{$}":                  api.listContests,
		"/contests/{id}":                 api.inContest(getCLICSContest),
		"/contests/{id}/{$}":             api.inContest(getCLICSContest),
		"/contests/{id}/access":          api.inContest(getAccess),
		"/contests/{id}/account":         api.inContest(getAccount),
		"/contests/{id}/scoreboard":      api.inContest(getCLICSScoreboard),
		"/contests/{id}/event-feed":      api.streamFeed,
		"/contests/{id}/{kind}":          api.getObjects,
		"/contests/{id}/{kind}/{object}": api.getObjects,
		"/contests/{id}/submissions/{object}/files": api.getFiles,
	} {
		// The audience is checked once basic authentication has had its turn.
		routes = append(routes, route{"GET " + clicsRoot + path, anyone, 0, func(r *request) error {
			if !b.options.Private {
				r.w.Header().Set("Access-Control-Allow-Origin", "*")
			}
			if err := api.admit(r); err != nil {
				return err
			}
			return handle(r)
		}})
	}
	return routes
}

func (r *request) isCLICS() bool { return strings.HasPrefix(r.URL.Path+"/", clicsRoot+"/") }

// failCLICS answers with an error in the form of the specification.
func (r *request) failCLICS(refused *refusal) {
	if refused.status == http.StatusUnauthorized {
		r.w.Header().Set("WWW-Authenticate", `Basic realm="gavel", charset="UTF-8"`)
	}
	r.json(refused.status, map[string]any{"code": refused.status, "message": refused.text})
}

func (r *request) clicsViewer() clics.Viewer {
	return clics.Viewer{Jury: r.viewer.Admin, Team: r.viewer.team(r.PathValue("id"))}
}

// snapshot returns a contest as it is now. The channel is closed when there may be more.
func (api *clicsAPI) snapshot(id string) (clics.Snapshot, <-chan struct{}, error) {
	// The clock is read first, so that the record is not older than the state that it gives.
	s := clics.Snapshot{Now: time.Now(), Languages: api.languages, Loaded: map[string]*judge.Problem{}}
	record, changed := api.contestRecord(id)
	if s.Record = record; record == nil {
		return s, nil, errNoObject
	}
	for _, p := range record.Problems {
		if entry := api.catalog.Lookup(p.ID); entry != nil {
			s.Loaded[p.ID] = entry.Problem
		}
	}
	return s, changed, nil
}

func (api *clicsAPI) inContest(handle func(*request, clics.Snapshot) error) func(*request) error {
	return func(r *request) error {
		s, _, err := api.snapshot(r.PathValue("id"))
		if err != nil {
			return err
		}
		return handle(r, s)
	}
}

func information(r *request) error { return r.json(http.StatusOK, clics.Information()) }

func (api *clicsAPI) listContests(r *request) error {
	list := []any{}
	for _, id := range api.contestIDs() {
		if s, _, err := api.snapshot(id); err == nil {
			list = append(list, s.Contest())
		}
	}
	return r.json(http.StatusOK, list)
}

func getCLICSContest(r *request, s clics.Snapshot) error { return r.json(http.StatusOK, s.Contest()) }

func getAccess(r *request, _ clics.Snapshot) error { return r.json(http.StatusOK, clics.Access()) }

func getAccount(r *request, _ clics.Snapshot) error {
	account := clics.Account{ID: strconv.FormatInt(r.viewer.ID, 10), Username: r.viewer.Name, Team: r.clicsViewer().Team}
	switch {
	case r.viewer.ID == 0:
		return refuse(http.StatusNotFound, "you are not signed in")
	case r.viewer.Admin:
		account.Type = new("admin")
	case account.Team != "":
		account.Type = new("team")
	}
	return r.json(http.StatusOK, account)
}

func getCLICSScoreboard(r *request, s clics.Snapshot) error {
	if r.FormValue("group_id") != "" {
		return refuse(http.StatusBadRequest, "there is no such group")
	}
	return r.json(http.StatusOK, s.Scoreboard(r.clicsViewer()))
}

// getObjects answers from the feed, so that the two never disagree.
func (api *clicsAPI) getObjects(r *request) error {
	kind, id, viewer := r.PathValue("kind"), r.PathValue("object"), r.clicsViewer()
	var one json.RawMessage
	var list []json.RawMessage
	_, err := api.readFeed(r.PathValue("id"), 0, func(log *clics.Log) {
		if id == "" && clics.IsCollection(kind) {
			list = log.Collection(viewer, kind)
		} else if kind != "contest" {
			one = log.Object(viewer, kind, id)
		}
	})
	switch {
	case err != nil:
		return err
	case one != nil:
		return r.json(http.StatusOK, one)
	case list == nil:
		return errNoObject
	}
	return r.json(http.StatusOK, clics.Filter(list, r.URL.Query()))
}

// getFiles gives admins a submission's source.
func (api *clicsAPI) getFiles(r *request) error {
	if err := r.viewer.mayUse(admins); err != nil {
		return err
	}
	var listed bool
	_, err := api.readFeed(r.PathValue("id"), 0, func(log *clics.Log) {
		listed = log.Object(r.clicsViewer(), "submissions", r.PathValue("object")) != nil
	})
	if err != nil || !listed {
		return cmp.Or(err, errNoObject)
	}
	id, _ := strconv.ParseInt(r.PathValue("object"), 10, 64)
	sub, err := api.store.Submission(id)
	if err != nil {
		return err
	}
	name := "submission"
	if i := slices.IndexFunc(api.languages, func(l judge.Language) bool { return l.ID == sub.Language && len(l.Extensions) > 0 }); i >= 0 {
		name += api.languages[i].Extensions[0]
	}
	var body bytes.Buffer
	archive := zip.NewWriter(&body)
	file, _ := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: sub.Created}) // memory does not fail
	io.WriteString(file, sub.Source)
	archive.Close()
	return r.send(http.StatusOK, "application/zip", body.Bytes())
}
