package board

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/gavel/gavel/cmd/internal/board/assets"
)

// Limits on the body of a request. Escapes may make a program several times longer.
const (
	smallBody   = 16 << 10
	programBody = 6*(maxSource+maxInput) + smallBody
)

// audience is who may use a route.
type audience int

const (
	anyone audience = iota
	users
	admins
)

type route struct {
	pattern  string
	audience audience
	maxBody  int64
	handle   func(*request) error
}

func (b *Board) routes() http.Handler {
	mux := http.NewServeMux()
	for _, r := range []route{
		{"GET /{$}", anyone, 0, b.homePage},
		{"GET /problems/{slug}", anyone, 0, b.problemPage},
		{"GET /problems/{slug}/images/{name...}", anyone, 0, b.image},
		{"GET /problems/{slug}/ranks", anyone, 0, b.ranksPage},
		{"POST /problems/{slug}/run", users, programBody, b.runForm},
		{"POST /problems/{slug}/submit", users, programBody, b.submitForm},
		{"GET /leaderboard", anyone, 0, b.leaderboardPage},
		{"GET /progress", users, 0, b.progressPage},
		{"GET /submissions/{id}", users, 0, b.submissionPage},
		{"GET /register", anyone, 0, func(r *request) error { return b.showEntry(r, "Register", b.mayRegister()) }},
		{"POST /register", anyone, smallBody, b.registerForm},
		{"GET /signin", anyone, 0, func(r *request) error { return b.showEntry(r, "Sign in", nil) }},
		{"POST /signin", anyone, smallBody, b.signInForm},
		{"POST /signout", users, smallBody, b.signOutForm},
		{"GET /account", users, 0, b.accountPage},
		{"POST /account/password", users, smallBody, b.passwordForm},
		{"POST /account/tokens", users, smallBody, b.newTokenForm},
		{"POST /account/tokens/{id}/revoke", users, smallBody, b.revokeTokenForm},
		{"GET /admin", admins, 0, b.adminPage},
		{"POST /admin/rejudge", admins, smallBody, b.rejudgeForm},

		{"GET /api/v1/problems", anyone, 0, b.listProblems},
		{"GET /api/v1/problems/{slug}", anyone, 0, b.getProblem},
		{"GET /api/v1/problems/{slug}/ranks", anyone, 0, b.getRanks},
		{"GET /api/v1/leaderboard", anyone, 0, b.getLeaderboard},
		{"POST /api/v1/submissions", users, programBody, b.postSubmission},
		{"GET /api/v1/submissions", users, 0, b.listSubmissions},
		{"GET /api/v1/submissions/{id}", users, 0, b.getSubmission},
		{"GET /api/v1/submissions/{id}/events", users, 0, b.streamEvents},
		{"POST /api/v1/runs", users, programBody, b.postRun},
		{"POST /api/v1/rejudge", admins, smallBody, b.postRejudge},

		{"/", anyone, 0, func(r *request) error { return noRoute(mux, r) }},
	} {
		mux.Handle(r.pattern, b.handler(r))
	}
	assets.Serve(mux)
	mux.Handle("GET /metrics", b.metrics.handler)
	mux.HandleFunc("GET /healthz", b.health)
	return mux
}

// noRoute tells a wrong method from a wrong address.
func noRoute(mux *http.ServeMux, r *request) error {
	var allowed []string
	for _, method := range []string{http.MethodGet, http.MethodPost} {
		if _, pattern := mux.Handler(&http.Request{Method: method, Host: r.Host, URL: r.URL}); pattern != "/" {
			allowed = append(allowed, method)
		}
	}
	if allowed == nil {
		return refuse(http.StatusNotFound, "there is nothing at this address")
	}
	r.w.Header().Set("Allow", strings.Join(allowed, ", "))
	return refuse(http.StatusMethodNotAllowed, "this address takes only %s", strings.Join(allowed, " and "))
}

func (b *Board) health(w http.ResponseWriter, _ *http.Request) {
	if err := b.store.Ping(); err != nil {
		b.log.Error("the store failed", "error", err)
		http.Error(w, "the store cannot be read", http.StatusServiceUnavailable)
		return
	}
	fmt.Fprintln(w, "ok")
}
