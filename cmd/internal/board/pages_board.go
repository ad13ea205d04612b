package board

import (
	"net/http"
	"os"
	"slices"
	"time"

	"github.com/gavel/gavel/cmd/internal/board/catalog"
	"github.com/gavel/gavel/cmd/internal/board/contests"
	"github.com/gavel/gavel/cmd/internal/board/standings"
	"github.com/gavel/gavel/cmd/internal/store"
)

// card is a problem with how far one user has come on it.
type card struct {
	*catalog.Entry
	Standings []standings.Standing
	// Solved counts the parts solved, and Earned is their XP.
	Solved, Earned int
	// Solvers counts those who solved the last part.
	Solvers int
	// Withheld says that a contest keeps all solves secret for now.
	Withheld bool
	// Difficulty and Tags are the problem's, unless a contest hides them.
	Difficulty string
	Tags       []string
}

func (c card) Complete() bool { return c.Solved == len(c.Standings) }

func (c card) Today() bool { return !c.Date().IsZero() && time.Since(c.Date()) < 24*time.Hour }

func (b *Board) card(v Viewer, user int64, entry *catalog.Entry) card {
	c := card{Entry: entry, Standings: b.standings.Standings(user, entry.Shares()), Withheld: !v.seesSolves(entry.Slug)}
	c.Difficulty, c.Tags = v.hints(entry)
	for i, standing := range c.Standings {
		if c.Withheld {
			c.Standings[i] = standings.Standing{Share: standing.Share}
			continue
		}
		c.Solvers = standing.Solvers
		if standing.Solved {
			c.Solved++
			c.Earned += standing.XP
		}
	}
	return c
}

func (b *Board) cards(v Viewer) (cards []card) {
	for _, entry := range b.catalog.Playable() {
		cards = append(cards, b.card(v, v.ID, entry))
	}
	return cards
}

func (b *Board) homePage(r *request) error {
	var page struct {
		Newest  *card
		Earlier []card
		Tag     string
		// Contests are those that have not ended.
		Contests []*contests.Contest
	}
	page.Contests = slices.DeleteFunc(slices.Clone(b.contests.All()), (*contests.Contest).Ended)
	slices.Reverse(page.Contests)
	page.Earlier, page.Tag = b.cards(r.viewer), r.FormValue("tag")
	if page.Tag != "" {
		page.Earlier = slices.DeleteFunc(page.Earlier, func(c card) bool { return !slices.Contains(c.Tags, page.Tag) })
	} else if len(page.Earlier) > 0 && !page.Earlier[0].Withheld {
		page.Newest, page.Earlier = &page.Earlier[0], page.Earlier[1:]
	}
	return b.page(r, "home", "", page)
}

func (b *Board) leaderboardPage(r *request) error {
	leaders := b.standings.Leaderboard(b.shares())
	from, to, links, err := paginate(r, len(leaders))
	if err != nil {
		return err
	}
	page := struct {
		Leaders []standings.Leader
		Most    int
		Pager   pager
	}{Leaders: slices.Clone(leaders[from:to]), Pager: links}
	if len(leaders) > 0 {
		page.Most = leaders[0].XP
	}
	// A user's own row is on every page.
	if own := placeOf(r.viewer.ID, leaders); own >= to {
		page.Leaders = append(page.Leaders, leaders[own])
	} else if own >= 0 && own < from {
		page.Leaders = slices.Insert(page.Leaders, 0, leaders[own])
	}
	return b.page(r, "leaderboard", "Leaderboard", page)
}

func placeOf(user int64, leaders []standings.Leader) int {
	return slices.IndexFunc(leaders, func(l standings.Leader) bool { return l.User == user })
}

type rankRow struct {
	Rank int
	store.Solve
}

type partRanking struct {
	standings.Standing
	Rows []rankRow
}

func (b *Board) ranksPage(r *request) error {
	entry, err := r.viewer.problem(r.PathValue("slug"))
	if err != nil {
		return err
	}
	page := struct {
		Card  card
		Parts []partRanking
		Pager pager
	}{Card: b.card(r.viewer, r.viewer.ID, entry)}
	longest := slices.MaxFunc(page.Card.Standings, func(a, b standings.Standing) int { return a.Solvers - b.Solvers })
	from, to, links, err := paginate(r, longest.Solvers)
	if err != nil {
		return err
	}
	page.Pager = links
	for _, standing := range page.Card.Standings {
		part := partRanking{Standing: standing}
		for i, solve := range b.ranking(r.viewer, standing.Part) {
			if from <= i && i < to || solve.User == r.viewer.ID {
				part.Rows = append(part.Rows, rankRow{i + 1, solve})
			}
		}
		page.Parts = append(page.Parts, part)
	}
	return b.page(r, "ranks", "Ranks: "+entry.Name(), page)
}

func (b *Board) progressPage(r *request) error {
	leaders := b.standings.Leaderboard(b.shares())
	page := struct {
		Cards                        []card
		Submissions                  listing
		Solved, Total, Rank, Leaders int
	}{Rank: placeOf(r.viewer.ID, leaders) + 1, Leaders: len(leaders)}
	for _, c := range b.cards(r.viewer) {
		page.Total++
		if c.Complete() {
			page.Solved++
		}
		if c.Solved > 0 {
			page.Cards = append(page.Cards, c)
		}
	}
	var err error
	if page.Submissions, err = b.submissions(r, store.Filter{User: r.viewer.ID}); err != nil {
		return err
	}
	return b.page(r, "progress", "Your progress", page)
}

func (b *Board) image(r *request) error { return problemFile(r, (*catalog.Entry).OpenImage) }

func (b *Board) attachment(r *request) error {
	return problemFile(r, func(entry *catalog.Entry, name string) (*os.File, error) {
		file, err := entry.OpenAttachment(name)
		if err == nil {
			r.w.Header().Set("Content-Disposition", "attachment")
		}
		return file, err
	})
}

func problemFile(r *request, open func(*catalog.Entry, string) (*os.File, error)) error {
	entry, err := r.viewer.problem(r.PathValue("slug"))
	if err != nil {
		return err
	}
	file, err := open(entry, r.PathValue("name"))
	if err != nil {
		return refuse(http.StatusNotFound, "there is no such file")
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	// An SVG that is opened by itself could otherwise run a script as the board.
	r.w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; sandbox")
	r.w.Header().Set("Cache-Control", "no-cache")
	http.ServeContent(r.w, r.Request, info.Name(), info.ModTime(), file)
	return nil
}
