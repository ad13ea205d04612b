package redact

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge"
)

func TestNothingOfAHiddenCaseSurvives(t *testing.T) {
	for _, verdict := range []judge.Verdict{judge.AC, judge.WA, judge.RE, judge.JE, judge.SKIP} {
		result := judge.Result{Verdict: verdict, Message: "SECRET", Mistake: "SECRET", Cases: []judge.CaseResult{
			{Name: "sample", Sample: true, Verdict: judge.JE, Message: "SECRET", Detail: &judge.Detail{Stderr: "SECRET"}},
			{Name: "hidden", Verdict: verdict, Message: "SECRET", Detail: &judge.Detail{Got: "SECRET"},
				Cached: true, CPUMillis: 123.4, WallMillis: 1234, MemoryKiB: 41984},
		}}
		shown := Result(result)
		if text, _ := json.Marshal(shown); strings.Contains(string(text), "SECRET") {
			t.Errorf("%s: %s", verdict, text)
		}
		if want := (judge.CaseResult{Name: "hidden", Verdict: verdict, CPUMillis: 200, WallMillis: 2000, MemoryKiB: 64 << 10}); shown.Cases[1] != want {
			t.Errorf("%s: %+v", verdict, shown.Cases[1])
		}
		if result.Cases[1].Message == "" {
			t.Error("the original was changed")
		}
	}
}

func TestWhatIsShown(t *testing.T) {
	sample := judge.CaseResult{Sample: true, Verdict: judge.WA, Message: "expected 2", CPUMillis: 1.5, Detail: &judge.Detail{}}
	if got := Case(sample); got != sample {
		t.Errorf("a sample: %+v", got)
	}
	unbuilt := judge.Result{Verdict: judge.CE, Message: "a.c:1: error", Cases: []judge.CaseResult{{Verdict: judge.SKIP}}}
	if got := Result(unbuilt).Message; got != unbuilt.Message {
		t.Errorf("a compiler's message: %q", got)
	}
}
