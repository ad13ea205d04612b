package bundle

import (
	"os"
	"path/filepath"
	"testing"
)

func TestUnmap(t *testing.T) {
	const trace = "/w/gavel_bundle.cjs:2\nat f (file:///w/gavel_bundle.cjs:2:5) gavel_bundle.cjs:9:1"
	for sourceMap, want := range map[string]string{
		`{"version": 3, "sources": ["../my%20day.ts"], "mappings": ";AAgBA,IAAE;AADA"}`: "my day.ts:17\nat f (my day.ts:17:3) <generated>",
		"{": "<generated>\nat f (<generated>) <generated>",
	} {
		bundle := filepath.Join(t.TempDir(), CommonJS)
		if err := os.WriteFile(bundle+".map", []byte(sourceMap), 0o644); err != nil {
			t.Fatal(err)
		}
		if got := ReadPlaces(bundle).Unmap(trace, CommonJS); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
