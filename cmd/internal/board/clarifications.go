package board

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/gavel/gavel/cmd/internal/board/contests"
	"github.com/gavel/gavel/cmd/internal/contest"
	"github.com/gavel/gavel/cmd/internal/store"
)

const maxClarification = 2000

// clarification is one as pages and the API show it.
type clarification struct {
	ID int64     `json:"id"`
	At time.Time `json:"at"`
	// From and To are teams' names. Without From it is the jury's, and without either for everyone.
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
	// Problem is a label.
	Problem string `json:"problem,omitempty"`
	Text    string `json:"text"`
	ReplyTo int64  `json:"reply_to,omitempty"`
	// Question is the text that it answers, which goes to all who get the answer.
	Question string `json:"question,omitempty"`
	// Unanswered marks a question.
	Unanswered bool `json:"unanswered,omitempty"`
}

func findClarification(c *contests.Contest, id int64) *store.Clarification {
	i, found := slices.BinarySearchFunc(c.Clarifications, id, func(m store.Clarification, id int64) int { return cmp.Compare(m.ID, id) })
	if !found {
		return nil
	}
	return &c.Clarifications[i]
}

// showClarification takes teams' names by their IDs.
func showClarification(c *contests.Contest, m *store.Clarification, names map[string]string) clarification {
	name := func(team string) string {
		if team == "" {
			return ""
		}
		return cmp.Or(names[team], team)
	}
	return clarification{
		ID: m.ID, At: m.At, From: name(m.From), To: name(m.To), Problem: c.Label(m.Problem), Text: m.Text,
		ReplyTo: m.ReplyTo, Question: valueOf(findClarification(c, m.ReplyTo)).Text,
	}
}

// unanswered returns the IDs of the questions that have no answer.
func unanswered(c *contests.Contest) map[int64]bool {
	open := map[int64]bool{}
	for _, m := range c.Clarifications {
		if delete(open, m.ReplyTo); m.From != "" {
			open[m.ID] = true
		}
	}
	return open
}

// clarificationsFor returns those that the viewer may see, oldest first.
func clarificationsFor(v Viewer, c *contests.Contest) []clarification {
	own := v.teamIn(c)
	names := map[string]string{own.ID: own.Name}
	if v.Admin {
		for _, team := range c.Record().Teams {
			names[team.ID] = team.Name
		}
	}
	shown, open := []clarification{}, unanswered(c)
	for _, m := range v.clarifications(c) {
		shown = append(shown, showClarification(c, m, names))
		shown[len(shown)-1].Unanswered = open[m.ID]
	}
	return shown
}

// message is a clarification as it is sent. Only an admin may set the last three.
type message struct {
	// Problem is a label or a slug.
	Problem string `json:"problem"`
	Text    string `json:"text"`
	ReplyTo int64  `json:"reply_to"`
	// An answer goes to the team that asked, unless ToAll. Any other message of the jury
	// goes to all, unless it names a Team.
	ToAll bool   `json:"to_all"`
	Team  string `json:"team"`
}

// clarify stores a team's question or an admin's message, and returns its ID.
func (b *Board) clarify(r *request, c *contests.Contest, sent message) (int64, error) {
	m := store.Clarification{User: r.viewer.ID, From: r.viewer.teamIn(c).ID, Text: strings.TrimSpace(strings.ReplaceAll(sent.Text, "\r\n", "\n"))}
	for _, p := range r.viewer.problemsOf(c) {
		if p.Entry != nil && (strings.EqualFold(sent.Problem, p.Label) || m.Problem == "" && sent.Problem == p.Entry.Slug) {
			m.Problem = p.Entry.Slug
		}
	}
	var err error
	switch {
	case !r.viewer.Admin && m.From == "":
		err = refuse(http.StatusForbidden, "you are in no team of this contest, so you cannot ask here: tell whoever runs it")
	case !r.viewer.Admin && (sent.ReplyTo != 0 || sent.ToAll || sent.Team != ""):
		err = refuse(http.StatusForbidden, "only admins answer, or write to teams")
	case m.Text == "":
		err = refuse(http.StatusBadRequest, "the text is empty: write your message first")
	case !utf8.ValidString(m.Text) || utf8.RuneCountInString(m.Text) > maxClarification:
		err = refuse(http.StatusBadRequest, "a clarification is text of up to %d characters: make it shorter", maxClarification)
	case sent.Problem != "" && m.Problem == "":
		err = errNoProblem
	case r.viewer.Admin:
		err = address(c, &m, sent)
	default:
		err = b.limits.questions.take(r, r.viewer.Name)
	}
	if err != nil {
		return 0, err
	}
	return b.contests.Clarify(c.ID, m)
}

// address says whom a message of the jury is for.
func address(c *contests.Contest, m *store.Clarification, sent message) error {
	question := findClarification(c, sent.ReplyTo)
	switch {
	case sent.Team != "" && (sent.ToAll || sent.ReplyTo != 0):
		return refuse(http.StatusBadRequest, `"team" goes with neither "to_all" nor "reply_to"`)
	case sent.Team != "":
		team, err := findTeam(c, sent.Team)
		m.To = team.ID
		return err
	case sent.ReplyTo == 0:
		return nil
	case question == nil || question.From == "":
		return refuse(http.StatusNotFound, "this contest has no such question")
	case !sent.ToAll:
		m.To = question.From
	}
	m.ReplyTo, m.Problem = question.ID, cmp.Or(m.Problem, question.Problem)
	return nil
}

// findTeam takes an ID, or else a name.
func findTeam(c *contests.Contest, text string) (contest.Team, error) {
	teams := c.Record().Teams
	i := slices.IndexFunc(teams, func(t contest.Team) bool { return t.ID == text })
	if i < 0 {
		i = slices.IndexFunc(teams, func(t contest.Team) bool { return store.NameKey(t.Name) == store.NameKey(text) })
	}
	if i < 0 {
		return contest.Team{}, refuse(http.StatusNotFound, "this contest has no team %.80q", text)
	}
	return teams[i], nil
}
