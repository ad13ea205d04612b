package board

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/gavel/gavel/cmd/internal/board/assets"
	"github.com/gavel/gavel/cmd/internal/board/queue"
)

// Limits on the body of a request. Escapes may make a program several times longer.
const (
	smallBody   = 16 << 10
	messageBody = 12*maxClarification + smallBody
	programBody = 6*(maxSource+maxInput) + smallBody
)

// audience is who may use a route.
type audience int

const (
	anyone audience = iota
	// public is anyone too, except on a private board, where it is users.
	public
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
	for _, r := range append([]route{
		{"GET /{$}", public, 0, b.homePage},
		{"GET /problems/{slug}", public, 0, b.problemPage},
		{"GET /problems/{slug}/images/{name...}", public, 0, b.image},
		{"GET /problems/{slug}/attachments/{name}", public, 0, b.attachment},
		{"GET /problems/{slug}/ranks", public, 0, b.ranksPage},
		{"POST /problems/{slug}/run", users, programBody, b.runForm},
		{"POST /problems/{slug}/submit", users, programBody, b.submitForm},
		{"GET /leaderboard", public, 0, b.leaderboardPage},
		{"GET /progress", users, 0, b.progressPage},
		{"GET /submissions/{id}", users, 0, b.submissionPage},
		{"GET /contests", public, 0, b.contestsPage},
		{"GET /contests/{id}", public, 0, inContest(b.contestPage)},
		{"GET /contests/{id}/scoreboard", public, 0, inContest(b.scoreboardPage)},
		{"GET /contests/{id}/events", public, 0, inContest(b.streamContest)},
		{"POST /contests/{id}/clarifications", users, messageBody, inContest(b.clarificationForm)},
		{"POST /contests/{id}/virtual", users, smallBody, inContest(b.virtualForm)},
		{"GET /register", anyone, 0, func(r *request) error { return b.showEntry(r, "Register", b.mayRegister()) }},
		{"POST /register", anyone, smallBody, b.registerForm},
		{"GET /signin", anyone, 0, func(r *request) error { return b.showEntry(r, "Sign in", nil) }},
		{"POST /signin", anyone, smallBody, b.signInForm},
		{"GET /join", anyone, 0, b.joinPage},
		{"POST /join", anyone, smallBody, b.joinForm},
		{"POST /signout", users, smallBody, b.signOutForm},
		{"GET /account", users, 0, b.accountPage},
		{"POST /account/password", users, smallBody, b.passwordForm},
		{"POST /account/tokens", users, smallBody, b.newTokenForm},
		{"POST /account/tokens/{id}/revoke", users, smallBody, b.revokeTokenForm},
		{"POST /account/tokens/revoke", users, smallBody, b.revokeTokensForm},
		{"POST /account/dismiss", users, smallBody, b.dismissForm},
		{"GET /admin", admins, 0, b.adminPage},
		{"POST /admin/rejudge", admins, smallBody, b.rejudgeForm},
		{"GET /admin/rejudges", admins, 0, b.rejudgesPage},
		{"GET /admin/rejudges/{id}", admins, 0, b.rejudgePage},
		{"GET /admin/previews/{id}", admins, 0, b.previewPage},
		{"POST /admin/previews/{id}", admins, smallBody, b.previewForm},
		{"GET /admin/contests/{id}", admins, 0, inContest(b.juryPage)},
		{"POST /admin/contests/{id}", admins, smallBody, inContest(b.juryForm)},
		{"GET /admin/contests/{id}/similar", admins, 0, inContest(b.similarInContestPage)},
		{"GET /admin/contests/{id}/thaw", admins, 0, inContest(b.thawPage)},
		{"POST /admin/move", admins, smallBody, b.moveForm},
		{"GET /admin/problems", admins, 0, b.problemsPage},
		{"POST /admin/problems/{slug}", admins, smallBody, b.settingsForm},
		{"GET /admin/problems/{slug}/similar", admins, 0, b.similarPage},
		{"GET /admin/users", admins, 0, b.usersPage},
		{"POST /admin/users", admins, smallBody, b.addUserForm},
		{"GET /admin/users/{id}", admins, 0, b.userPage},
		{"POST /admin/users/{id}", admins, smallBody, b.userForm},
		{"GET /admin/scores.csv", admins, 0, b.scoresFile},
		{"GET /admin/marks", admins, 0, b.marksPage},
		{"POST /admin/marks", admins, rosterBody, b.marksForm},

		{"GET /api/v1/problems", public, 0, b.listProblems},
		{"GET /api/v1/problems/{slug}", public, 0, b.getProblem},
		{"GET /api/v1/problems/{slug}/ranks", public, 0, b.getRanks},
		{"GET /api/v1/leaderboard", public, 0, b.getLeaderboard},
		{"GET /api/v1/scores", admins, 0, b.getScores},
		{"POST /api/v1/submissions", users, programBody, b.postSubmission},
		{"GET /api/v1/submissions", users, 0, b.listSubmissions},
		{"GET /api/v1/submissions/{id}", users, 0, b.getSubmission},
		{"GET /api/v1/submissions/{id}/events", users, 0, b.streamEvents},
		{"POST /api/v1/runs", users, programBody, b.postRun},
		{"POST /api/v1/rejudge", admins, smallBody, b.postRejudge},
		{"GET /api/v1/rejudges/{id}", admins, 0, b.getRejudge},
		{"GET /api/v1/previews/{id}", admins, 0, b.getPreview},
		{"POST /api/v1/previews/{id}/apply", admins, smallBody, b.postApply},
		{"GET /api/v1/contests", public, 0, b.listContests},
		{"GET /api/v1/contests/{id}", public, 0, inContest(b.getContest)},
		{"GET /api/v1/contests/{id}/scoreboard", public, 0, inContest(b.getScoreboard)},
		{"GET /api/v1/contests/{id}/clarifications", public, 0, inContest(b.listClarifications)},
		{"POST /api/v1/contests/{id}/clarifications", users, messageBody, inContest(b.postClarification)},
		{"GET /api/v1/contests/{id}/virtual", users, 0, inContest(b.getVirtual)},
		{"POST /api/v1/contests/{id}/virtual", users, smallBody, inContest(b.postVirtual)},
		{"POST /api/v1/contests/{id}/thaw", admins, smallBody, inContest(b.postThaw)},
		{"POST /api/v1/contests/{id}/extend", admins, smallBody, inContest(b.postExtend)},
		{"POST /api/v1/contests/{id}/disqualify", admins, smallBody, inContest(b.postDisqualify)},

		{"/", anyone, 0, func(r *request) error { return noRoute(mux, r) }},
	}, b.clicsRoutes()...) {
		mux.Handle(r.pattern, b.handler(r))
	}
	assets.Serve(mux)
	metrics := b.metrics.handler
	if b.options.Private {
		metrics = b.handler(route{"GET /metrics", users, 0, func(r *request) error {
			b.metrics.handler.ServeHTTP(r.w, r.Request)
			return nil
		}})
	}
	mux.Handle("GET /metrics", metrics)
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
	// The cause is for admins: this route is public.
	if fleet, ok := b.options.Backend.(queue.Fleet); ok && fleet.Status().Trouble != "" {
		http.Error(w, "the broker cannot take jobs", http.StatusServiceUnavailable)
		return
	}
	fmt.Fprintln(w, "ok")
}
