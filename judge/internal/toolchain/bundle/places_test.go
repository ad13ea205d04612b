package bundle

import (
	"strings"
	"testing"
)

const sourceMap = `{"sources": ["../my%20day.ts"], "mappings": ";AAgBA,IADE"}`

func TestUnmap(t *testing.T) {
	got := parsePlaces([]byte(sourceMap)).Unmap("/w/gavel_bundle.cjs:2\nat f (file:///w/gavel_bundle.mjs:2:5) gavel_bundle.cjs:9:1")
	if want := "my day.ts:17\nat f (my day.ts:16:3) <generated>"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzPlaces(f *testing.F) {
	f.Add([]byte(sourceMap))
	f.Fuzz(func(t *testing.T, data []byte) {
		if got := parsePlaces(data).Unmap("at gavel_bundle.cjs:2:5"); !strings.HasPrefix(got, "at ") {
			t.Error(got)
		}
	})
}
