package board

import (
	"net/http"
	"time"

	"github.com/gavel/gavel/cmd/internal/board/catalog"
)

type problemSummaryJSON struct {
	Slug       string    `json:"slug"`
	Title      string    `json:"title"`
	Difficulty string    `json:"difficulty"`
	Tags       []string  `json:"tags"`
	XP         int       `json:"xp"`
	Date       time.Time `json:"date,omitzero"`
	Parts      []string  `json:"parts,omitempty"`
}

type problemJSON struct {
	problemSummaryJSON
	Statement   string             `json:"statement"`
	Interactive bool               `json:"interactive"`
	Function    map[string]string  `json:"function,omitempty"`
	Functions   []signatureJSON    `json:"functions,omitempty"`
	Class       *signatureJSON     `json:"class,omitempty"`
	Records     []signatureJSON    `json:"records,omitempty"`
	Params      []paramJSON        `json:"params,omitempty"`
	Limits      limitsJSON         `json:"limits"`
	Samples     []sampleJSON       `json:"samples"`
	Attachments []catalog.Download `json:"attachments,omitempty"`
	Cases       []string           `json:"cases"`
	Starters    map[string]string  `json:"starters"`
}

type paramJSON struct {
	Name        string `json:"name"`
	Type        string `json:"type"`
	Constraints string `json:"constraints"`
}

type limitsJSON struct {
	TimeMillis int64              `json:"time_ms"`
	MemoryKiB  int64              `json:"memory_kib"`
	OutputKiB  int64              `json:"output_kib"`
	TimeFactor map[string]float64 `json:"time_factor,omitempty"`
}

type sampleJSON struct {
	Name   string `json:"name"`
	Note   string `json:"note"`
	Input  string `json:"input"`
	Answer string `json:"answer"`

	Argv       []string          `json:"argv,omitempty"`
	Files      map[string]string `json:"files,omitempty"`
	OutputFile string            `json:"output_file,omitempty"`
	Exit       int               `json:"exit,omitempty"`
}

func summarize(v Viewer, entry *catalog.Entry) problemSummaryJSON {
	difficulty, tags := v.hints(entry)
	return problemSummaryJSON{entry.Slug, entry.Name(), difficulty, append([]string{}, tags...), entry.XP(), entry.Date(), entry.Parts}
}

func (b *Board) listProblems(r *request) error {
	problems := []problemSummaryJSON{}
	for _, entry := range b.catalog.Playable() {
		problems = append(problems, summarize(r.viewer, entry))
	}
	return r.json(http.StatusOK, map[string]any{"problems": problems})
}

func (b *Board) getProblem(r *request) error {
	entry, err := r.viewer.problem(r.PathValue("slug"))
	if err != nil {
		return err
	}
	entry.Prioritize()
	samples, err := entry.Samples(r.Context())
	if err != nil {
		return errUnderRepair
	}
	limits := entry.Limits()
	p := problemJSON{
		problemSummaryJSON: summarize(r.viewer, entry), Statement: entry.Statement, Interactive: entry.Interactive,
		Limits:  limitsJSON{limits.Time.Milliseconds(), limits.Memory >> 10, limits.Output >> 10, limits.TimeFactor},
		Samples: []sampleJSON{}, Attachments: entry.Downloads(), Cases: []string{}, Starters: map[string]string{},
	}
	p.describeSignature(entry.Problem)
	for _, sample := range samples {
		files := map[string]string{}
		for _, file := range sample.Files {
			files[file.Name] = string(file.Data)
		}
		p.Samples = append(p.Samples, sampleJSON{sample.Name, sample.Note, sample.Raw, sample.Answer, sample.Args, files, sample.OutputFile, sample.Exit})
	}
	for _, c := range r.viewer.cases(entry) {
		p.Cases = append(p.Cases, c.Name)
	}
	for _, language := range b.languagesFor(r.Context(), entry) {
		p.Starters[language.ID] = entry.Starter(language.ID)
	}
	return r.json(http.StatusOK, p)
}

type rankJSON struct {
	Rank int       `json:"rank"`
	User string    `json:"user"`
	At   time.Time `json:"solved_at"`
}

type partRanksJSON struct {
	Name  string     `json:"name"`
	XP    int        `json:"xp"`
	Ranks []rankJSON `json:"ranks"`
}

func (b *Board) getRanks(r *request) error {
	entry, err := r.viewer.problem(r.PathValue("slug"))
	if err != nil {
		return err
	}
	var parts []partRanksJSON
	for _, share := range entry.Shares() {
		part := partRanksJSON{share.Name, share.XP, []rankJSON{}}
		for i, solve := range b.ranking(r.viewer, share.Part) {
			part.Ranks = append(part.Ranks, rankJSON{i + 1, solve.UserName, solve.At})
		}
		parts = append(parts, part)
	}
	return r.json(http.StatusOK, map[string]any{"parts": parts})
}

func (b *Board) getLeaderboard(r *request) error {
	return r.json(http.StatusOK, map[string]any{"leaderboard": b.standings.Leaderboard(b.shares())})
}
