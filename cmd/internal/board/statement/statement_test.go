package statement

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var examples = map[string]string{
	"$a*b*c$ and $x_1 + y_1$":      `<p><span class="math">a*b*c</span> and <span class="math">x_1 + y_1</span></p>`,
	`$\{a\} < \$$`:                 `<p><span class="math">\{a\} &lt; \$</span></p>`,
	"$a +\nb$":                     "<p><span class=\"math\">a +\nb</span></p>",
	"$5 or *more*, up to $10":      `<p>$5 or <em>more</em>, up to $10</p>`,
	"$5-$10":                       `<p>$5-$10</p>`,
	"\\$a\\$ and `$a$`":            `<p>$a$ and <code>$a$</code></p>`,
	"$$a * b * c$$":                `<p><span class="math display">a * b * c</span></p>`,
	"$$\na\n- b\n=\n$$\nafter":     "<span class=\"math display\">a\n- b\n=</span><p>after</p>",
	"Let\n$$\na\n- b\n$$\nbe":      "<p>Let\n<span class=\"math display\">a\n- b</span>\nbe</p>",
	"Let $$a\n+ b\n=\n> c$$.\n- d": "<p>Let <span class=\"math display\">a\n+ b\n=\n&gt; c</span>.</p>\n<ul>\n<li>d</li>\n</ul>",
	"- Let\n  $$\n  - b\n  $$":     "<ul>\n<li>Let\n<span class=\"math display\">- b</span></li>\n</ul>",
	"Type `$$`:\n- `$$`":           "<p>Type <code>$$</code>:</p>\n<ul>\n<li><code>$$</code></li>\n</ul>",
	"Win $$\n- a\n\n$$$":           "<p>Win $$</p>\n<ul>\n<li>a</li>\n</ul>\n<p>$$$</p>",
	"![a](a.png){width=30%}.":      `<p><img src="/base/a.png" alt="a" width="30%">.</p>`,
	"![](a.pdf){width=30%}":        `<p><a href="/base/a.pdf" download="">Picture: a.pdf</a></p>`,
	"# Title\n\n## Input":          `<h2>Input</h2>`,
	"<script>x()</script>":         "<p>&lt;script&gt;x()&lt;/script&gt;</p>",
	"10<sup>9</sup><br/>list<int>": `<p>10<sup>9</sup><br>list&lt;int&gt;</p>`,
	"a<sub id=x>b<!-- hint -->":    `<p>a&lt;sub id=x&gt;b</p>`,
	"<!-- a\n\nhint -->":           "",
	"[a](javascript:x())":          `<p><a href="">a</a></p>`,
	"![a](<./pics/a b.png>)":       `<p><img src="/base/pics/a%20b.png" alt="a"></p>`,
	"![a](https://a.test/a.png)":   `<p><a href="https://a.test/a.png">a</a></p>`,
	"| a |\n|--:|\n":               "<table>\n<thead>\n<tr>\n<th align=\"right\">a</th>\n</tr>\n</thead>\n</table>",
}

func TestRender(t *testing.T) {
	for markdown, want := range examples {
		s := Render(markdown, "/base/")
		if got := strings.TrimSpace(string(s.HTML)); got != want {
			t.Errorf("%q gives\n%s\nwant\n%s", markdown, got, want)
		}
		if s.Maths != strings.Contains(want, `class="math`) {
			t.Errorf("%q: Maths is %v", markdown, s.Maths)
		}
	}
}

func TestOnlyImagesInTheFolderAreListed(t *testing.T) {
	s := Render("![](a.PNG) ![](answers.toml) ![](../other/b.png) ![](/c.png) ![](%2e%2e/d.png) [e](e.png)", "/")
	if !slices.Equal(s.Images, []string{"a.PNG"}) {
		t.Errorf("images: %q", s.Images)
	}
}

func TestMissingImages(t *testing.T) {
	dir := t.TempDir()
	outside := filepath.Join(t.TempDir(), "secret.png")
	err := errors.Join(os.WriteFile(dir+"/a.png", nil, 0o644), os.WriteFile(outside, nil, 0o644), os.Symlink(outside, dir+"/link.png"), os.Mkdir(dir+"/folder.png", 0o755))
	if err != nil {
		t.Fatal(err)
	}
	s := Render("![](a.png) ![](b.png) ![](b.png) ![](link.png) ![](folder.png) ![](../a.png) ![](a.eps) ![](https://a.test/c.png)", "/")
	if got, want := s.MissingImages(dir), []string{"../a.png", "a.eps", "b.png", "folder.png", "link.png"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestBarsInTables(t *testing.T) {
	cell := regexp.MustCompile(`<t[hd]>(.*)</t[hd]>`)
	for row, want := range map[string]string{
		`| $|s| \le 100$ | 20 |`:    `[|s| \le 100];20`,
		`$|a|$ and $|b|$ | $$|c|$$`: `[|a|] and [|b|];[|c|]`,
		`| $a|b$ | $\|c\|$ |`:       `[a|b];[\|c\|]`,
		"| $|s|$ | `a\\|b` |":       `[|s|];<code>a|b</code>`,
		"| `a || b` | `c\\|d` |":    `<code>a || b</code>;<code>c|d</code>`,
		`|5$|10$|`:                  `5$;10$`,
		`| $5 | $10 |`:              `$5;$10`,
	} {
		html := string(Render(row+"\n|---|---|\n"+row, "/").HTML)
		var cells []string
		for _, match := range cell.FindAllStringSubmatch(html, -1) {
			cells = append(cells, match[1])
		}
		brackets := strings.NewReplacer(`<span class="math">`, "[", `<span class="math display">`, "[", "</span>", "]")
		if got := brackets.Replace(strings.Join(cells, ";")); got != want+";"+want {
			t.Errorf("%s gives %s, want %s twice", row, got, want)
		}
	}
}

func TestFootnotes(t *testing.T) {
	s := Render("Add[^1] them.\n\n[^1]: That is, $a+b$.", "/")
	for _, want := range []string{`Add<sup id="fnref:1"><a href="#fn:1"`, `<li id="fn:1">`, `That is, <span class="math">a+b</span>.`} {
		if !strings.Contains(string(s.HTML), want) {
			t.Errorf("want %s in %s", want, s.HTML)
		}
	}
	if !s.Maths || s.Teaser != "<p>Add them.</p>\n" {
		t.Errorf("got %+v", s)
	}
}

func TestTeaser(t *testing.T) {
	if got := Render("# T\n\n![map](a.png)\n\nFind *the*\n`S` &amp; $n$.\n\nMore.", "/").Teaser; got != "<p>Find <em>the</em>\n<code>S</code> &amp; <span class=\"math\">n</span>.</p>\n" {
		t.Errorf("teaser: %q", got)
	}
}

func FuzzRender(f *testing.F) {
	for markdown := range examples {
		f.Add(markdown)
	}
	tag := regexp.MustCompile(`<([a-zA-Z][a-zA-Z0-9]*)`)
	allowed := strings.Fields("a blockquote br code del div em h1 h2 h3 h4 h5 h6 hr img li ol p pre span strong sub sup table tbody td th thead tr ul")
	f.Fuzz(func(t *testing.T, markdown string) {
		for _, match := range tag.FindAllStringSubmatch(string(Render(markdown, "/").HTML), -1) {
			if !slices.Contains(allowed, strings.ToLower(match[1])) {
				t.Errorf("%q makes a <%s>", markdown, match[1])
			}
		}
	})
}
