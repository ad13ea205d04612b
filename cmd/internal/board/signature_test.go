package board

import (
	"os"
	"path/filepath"
	"testing"
)

func TestFunctionsAndClassesAreDescribed(t *testing.T) {
	c := newSite(t, func(o *Options) {
		for _, slug := range []string{"landmarks", "lru-cache"} {
			check(t, os.CopyFS(filepath.Join(o.Workspace, "cases", slug), os.DirFS("../../../cases/"+slug)))
		}
	}).visitor()
	c.get("/problems/landmarks").expect(200, "record <b>Point</b>(x: int, y: int)\n<b>centre</b>(points: list&lt;Point&gt;) → tuple&lt;float, float&gt;",
		"changes points in place", "length 0 to 50; values -100 to 100", "raises ValueError")
	c.get("/problems/lru-cache").expect(200, "class <b>LRUCache</b>(capacity: int)\n  <b>get</b>", "1 to 300 in each case", "put(1, 10)\nput(2, 20)")
	c.get("/api/v1/problems/landmarks").expect(200, `"in_place":"points"`, `"records":[{"name":"Point"`, `"function":{"name":"centre"`)
	c.get("/api/v1/problems/lru-cache").expect(200, `"class":{"name":"LRUCache"`, `"returns":"int?"`)
}
