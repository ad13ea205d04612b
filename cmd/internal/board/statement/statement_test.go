package statement

import (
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
	allowed := strings.Fields("a blockquote br code del em h1 h2 h3 h4 h5 h6 hr img li ol p pre span strong sub sup table tbody td th thead tr ul")
	f.Fuzz(func(t *testing.T, markdown string) {
		for _, match := range tag.FindAllStringSubmatch(string(Render(markdown, "/").HTML), -1) {
			if !slices.Contains(allowed, strings.ToLower(match[1])) {
				t.Errorf("%q makes a <%s>", markdown, match[1])
			}
		}
	})
}
