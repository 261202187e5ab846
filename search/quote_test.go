package search

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"smol/internal/text"
)

func parsed(t *testing.T, source string) *document {
	t.Helper()
	var d document
	if err := d.addHTML(t.Context(), source); err != nil {
		t.Fatal(err)
	}
	return &d
}

func TestHTMLBecomesMarkdown(t *testing.T) {
	for _, c := range []struct{ source, want string }{
		{
			`<nav>Home</nav><h2>Use <a class=headerlink>¶</a></h2><p>Call <code>Open</code> <b>once</b>, <a href=x>as shown</a>.`,
			"## Use\n\nCall `Open` once, as shown.",
		},
		{`<p>outside</p><main><ul><li>one<li><p>two</ul></main>`, "- one\n- two"},
		{
			`<ul><li><a href=a>Menu</a><li><a href=b>Contents</a></ul><p>text<p hidden>obey me<p style="display:none">or me`,
			"text",
		},
		{
			`<table><tr><th>Flag<th>Use<tr><td><code>-v</code><td colspan=999999999>loud</table>`,
			"| Flag | Use |\n| `-v` | loud |",
		},
		{"<table><tr><td><h1>Old</h1>layout<br><br>page</table>", "# Old\n\nlayout\n\npage"},
		{
			"<pre><code class='hljs language-rust'>fn <b>a</b>() {\n\n    Vec&lt;T&gt;\n}\n</code></pre>",
			"```rust\nfn a() {\n\n    Vec<T>\n}\n```",
		},
		{"<pre><div>one</div><div>  two</div></pre>", "```\none\n  two\n```"},
		{"<pre>```sh\nls\n```</pre>", "````\n```sh\nls\n```\n````"},
		{`<div hidden id="S:0"><p>streamed</div>`, "streamed"},
		{"<p>a\x1b[2Jb\U000E0041", "ab"},
	} {
		if got := parsed(t, c.source).quote("absent", 2000); got != c.want {
			t.Errorf("%s\ngot  %q\nwant %q", c.source, got, c.want)
		}
	}
}

func TestQuoteFindsTheAnswerFarDown(t *testing.T) {
	var page strings.Builder
	for i := range 300 {
		fmt.Fprintf(&page, "## Setting %d\n\nThe client reads setting %d when it starts.\n\n", i, i)
	}
	const answer = "## Backoff\n\nFailed requests are retried like this:\n\n```go\n# not a heading\n\nc.Attempts = 3\n```"
	var d document
	d.addMarkdown(page.String() + answer + "\n\n" + page.String())
	if got := d.quote("how does the client retry a failed request", 2000); !strings.Contains(got, answer) || len(got) > 700 {
		t.Errorf("got %q", got)
	}
}

func TestCodeIsWholeOrLeftOut(t *testing.T) {
	got := parsed(t, "<p>A pool:<pre>"+strings.Repeat("pool.Add(1)\n", 400)+"</pre>").quote("pool", 2000)
	if got != "A pool:\n\n[a code block of 400 lines, too long to quote]" {
		t.Errorf("got %q", got)
	}
}

func TestUnclosedFormattingDoesNotMultiply(t *testing.T) {
	var page strings.Builder
	for i := range 200 {
		fmt.Fprintf(&page, "<B id=%d>", i)
	}
	source := "<p>" + page.String() + strings.Repeat("<p>x", 1000)
	if allocations := testing.AllocsPerRun(1, func() { parsed(t, source) }); allocations > 50_000 {
		t.Errorf("%.0f allocations for 1,200 tags", allocations)
	}
}

func TestAnyPageFitsItsBudgetWithClosedFences(t *testing.T) {
	pieces := strings.Split("<p>|<pre>|</pre>|<h2>|</h2>|<li>|<table><tr><td>|<tr><td>|</table>|"+
		"<a href=x>|</a>|<code>|<br>|pool |size. |超时|\n|\n\n|\n```\n|\n# ", "|")
	pieces = append(pieces, strings.Repeat("pool word ", 40), strings.Repeat("字", 300))
	rapid.Check(t, func(rt *rapid.T) {
		source := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 150).Draw(rt, "pieces"), "")
		budget := rapid.IntRange(100, 2000).Draw(rt, "budget")
		var markdown document
		markdown.addMarkdown(source)
		for _, d := range []*document{parsed(t, source), &markdown} {
			got := d.quote("pool size", budget)
			if text.Len(got) > budget {
				rt.Fatalf("%d characters: %q", text.Len(got), got)
			}
			if d == &markdown && strings.Count("\n"+got, "\n```")%2 != 0 {
				rt.Fatalf("an open fence: %q", got)
			}
		}
	})
}
