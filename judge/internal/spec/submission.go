package spec

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

// Expectations say what a problem's own submissions are and should get. Any other
// submission should get AC.
type Expectations struct {
	Rules []Rule
	// Lenient lets a submission that no rule binds get any verdict, where it should get AC.
	Lenient bool
	// Tagged lets a source list verdicts after @EXPECTED_RESULTS@, as DOMjudge does.
	Tagged bool
}

// Rule binds the submissions that match a glob, on the cases that match another.
type Rule struct {
	Submissions string
	// Cases is empty for all.
	Cases           string
	Language, Entry string

	// Overall is the verdict of the submission.
	Overall Verdict
	Partial Partial
	// Permitted and Required bind each case, by the Class of its verdict. Nil means all.
	Permitted, Required []Verdict
	// RequiredFirst binds Required even where judging stopped at the first failure.
	RequiredFirst bool
	// Groups has the verdicts that each group named may have.
	Groups map[string][]Verdict
	// Score is an inclusive range.
	Score *[2]float64
	// Message is part of what the checker says on some case.
	Message string

	// Excuses lets a submission break the rule, with a remark, where its groups give
	// one of these verdicts.
	Excuses map[Verdict]string
	// WantsBest remarks on less than the best score, and then excuses no AC.
	WantsBest bool
	Bound     Bound
}

// Partial is what it takes, besides less than the best score, to be partly right.
type Partial string

const (
	SomePoints   Partial = "points"
	GroupsAccept Partial = "accepted"
	NeverPartial Partial = "never"
)

// Bound says how a submission's time bears on the time limit.
type Bound string

// The bounds. MayBeTooSlow is TooSlow for a submission that does run out of time.
const (
	InTime       Bound = "in time"
	TooSlow      Bound = "too slow"
	MayBeTooSlow Bound = "may be too slow"
)

// byFolder expects of each submission the verdict that its folder names.
func byFolder() Expectations {
	rules := []Rule{{Submissions: PartiallyAccepted, Partial: SomePoints, Bound: MayBeTooSlow}}
	for _, folder := range slices.Sorted(maps.Keys(FolderVerdicts)) {
		verdict := FolderVerdicts[folder]
		rules = append(rules, Rule{Submissions: folder, Overall: verdict, Bound: map[Verdict]Bound{AC: InTime, TLE: TooSlow}[verdict]})
	}
	return Expectations{Rules: rules}
}

func (e Expectations) For(s Submission) (rules []Rule) {
	return slices.DeleteFunc(slices.Clone(e.Rules), func(r Rule) bool { return !r.Binds(s) })
}

func (r Rule) Binds(s Submission) bool {
	return s.Folder != "" && Matcher(r.Submissions)(s.Folder+"/"+strings.TrimPrefix(s.Name, s.Folder+"/"))
}

// Matcher returns whether a glob, with * and braces, matches a path or a folder
// above it. The empty glob matches all.
func Matcher(glob string) func(name string) bool {
	if glob = strings.TrimSuffix(glob, "/"); !strings.ContainsAny(glob, "*{") {
		return func(name string) bool { return glob == "" || strings.HasPrefix(name+"/", glob+"/") }
	}
	var source strings.Builder
	depth := 0
	for _, r := range glob {
		switch {
		case r == '*':
			source.WriteString(`[^/]*`)
		case r == '{':
			source.WriteString(`(?:`)
			depth++
		case r == ',' && depth > 0:
			source.WriteString(`|`)
		case r == '}' && depth > 0:
			source.WriteString(`)`)
			depth--
		default:
			source.WriteString(regexp.QuoteMeta(string(r)))
		}
	}
	pattern, err := regexp.Compile(`^` + source.String() + `(/|$)`)
	return func(name string) bool { return err == nil && pattern.MatchString(name) }
}

// AcceptsAll says that the rule demands AC on every case.
func (r Rule) AcceptsAll() bool {
	return r.Cases == "" && (r.Overall == AC || slices.Equal(r.Permitted, []Verdict{AC}))
}

// Submission is one program to grade. Package judge documents it.
type Submission struct {
	Name      string
	Files     []File
	Language  string
	Part      string
	Submitter string
	Folder    string
	NotGraded string
}

// Admission is what a problem asks of a submission's source, and adds to it.
type Admission struct {
	// AnswerFiles takes the files as they are, for the task of that name.
	AnswerFiles bool
	// CodeLimit binds its size in bytes, unless it is 0.
	CodeLimit int64
	// Prefer names programs, such as pypy3, to use in place of a language's usual one.
	Prefer   []string
	Dialects []Dialect
	// Provided has the author's files for each language's ID, and under "" for the rest.
	Provided map[string]Provided
	// Forbidden lists the names that its code may not use.
	Forbidden []string
}

// Provided are files that are built with a submission, replacing any of the same name.
type Provided struct {
	Files []File
	// HasEntry says that the program starts in one of them.
	HasEntry bool
	// Mixed says that they are in any languages. A submission then gets those of its own
	// and those of none, and they show for themselves where the program starts.
	Mixed bool
	// Module is the name, without an extension, by which they may know a submission's only file.
	Module string
	// Entry is that name of the file in which a submission of several starts, if it has one.
	Entry string
}

// Dialect gives a source another language than its extension alone would.
type Dialect struct {
	Language, Extension string
	// The source matches Has, and does not match Lacks, where they are set.
	Has, Lacks *regexp.Regexp
	// Own limits it to the programs that come with the problem.
	Own bool
}

// DialectOf returns the language of the first dialect that fits a file, or "".
func (a Admission) DialectOf(files []File, own bool) string {
	for _, d := range a.Dialects {
		for _, f := range files {
			if path.Ext(f.Name) == d.Extension && (own || !d.Own) && (d.Has == nil || d.Has.Match(f.Data)) && (d.Lacks == nil || !d.Lacks.Match(f.Data)) {
				return d.Language
			}
		}
	}
	return ""
}
