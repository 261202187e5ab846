package transcript

import (
	"os/exec"
	"strings"
	"testing"
	"time"

	"smol/internal/project"
)

// aiderRuns is a history with ~ for the two spaces that end aider's own lines, and ' for a backtick.
var aiderRuns = strings.NewReplacer("~", "  ", "'", "`").Replace(`
# aider chat started at 2027-01-02 09:00:00

> aider --api-key x=INJECTED --message one
two~
> Git repo: .git with 2 files~

# aider chat started at 2027-01-02 09:30:00

> aider --api-key x=INJECTED~
> Git repo: .git with 2 files~

#### /settings~
> api_key: INJECTED~

#### /code Why does~

#### Why does~

#### Fix it,~
#### please.~

<thinking-content-7b>

It truncates.

</thinking-content-7b>

price.py
'''
<<<<<<< SEARCH
return int(x)
=======
return round(x)
>>>>>>> REPLACE
'''
Then sh test.sh

> Tokens: 2k sent~
> Applied edit to price.py~
> Commit 1a2b3c4 fix: Round

Prices were low.~
> Run shell command? (Y)es/(N)o [Yes]: y~
> Running sh test.sh~

#### Add notes~
> litellm.RateLimitError: slow down~

NOTES.md
'''
#### Prices
> rounded
'''

> Applied edit to NOTES.md~
`)

func TestAiderHistory(t *testing.T) {
	trimmed := strings.Replace(strings.ReplaceAll(aiderRuns, "  \n", "\n"), "\n\nPrices were low.", "", 1)
	for name, history := range map[string]string{
		"as written": aiderRuns, "on Windows": strings.ReplaceAll(aiderRuns, "\n", "\r\n"), "trimmed by an editor": trimmed,
	} {
		t.Run(name, func(t *testing.T) {
			got := newAiderHome(t, history).only()
			var refs []Ref
			for _, m := range got.messages {
				refs = append(refs, m.Refs...)
			}
			story := strings.Replace(got.story(), "output: Prices were low.\n", "", 1)
			const want = "user: /code Why does\nuser: Fix it,\nplease.\nreasoning: It truncates.\n" +
				"assistant: price.py\n```\n<<<<<<< SEARCH\nreturn int(x)\n=======\nreturn round(x)\n>>>>>>> REPLACE\n```\nThen sh test.sh\n" +
				"edit: edit price.py\noutput: Commit 1a2b3c4 fix: Round\ncall: run sh test.sh\n" +
				"user: Add notes\nfailed output: litellm.RateLimitError: slow down\n" +
				"assistant: NOTES.md\n```\n#### Prices\n> rounded\n```\nedit: edit NOTES.md\n"
			if story != want {
				t.Errorf("story:\n%s", story)
			}
			wantRefs := "written " + resolve(got.Project, "price.py") + ` +"return round(x)\n" -"return int(x)\n"; commit 1a2b3c4; ` +
				"command sh test.sh; written " + resolve(got.Project, "NOTES.md") + ` +"#### Prices\n> rounded\n"`
			if describeRefs(refs) != wantRefs || !strings.HasSuffix(got.Project, "shop") {
				t.Errorf("in %s: %s", got.Project, describeRefs(refs))
			}
			if started := time.UnixMilli(got.messages[0].Time).Format(time.DateTime); started != "2027-01-02 09:30:00" {
				t.Errorf("it began at %s", started)
			}
		})
	}
}

func (h *home) git(arguments ...string) {
	h.t.Helper()
	command := exec.Command("git", arguments...)
	command.Dir, command.Env = h.path("shop"), []string{"HOME=" + h.env.Home, "GIT_CONFIG_NOSYSTEM=1"}
	h.check(command.Run())
}

// newAiderHome has a history in a repository that smol has seen.
func newAiderHome(t *testing.T, history string) *home {
	h := newHome(t)
	h.env.Now = time.Now
	h.write("shop/"+aiderHistory, history)
	h.git("init")
	h.check(project.Remember(t.Context(), h.env, h.path("shop")))
	return h
}

func TestAnAiderHistoryThatMayBeAStrangersIsNotRead(t *testing.T) {
	tracked := newAiderHome(t, aiderRuns)
	tracked.git("add", "--force", aiderHistory)
	unpacked := newHome(t)
	unpacked.write("shop/"+aiderHistory, aiderRuns)
	unpacked.env.Dir = unpacked.path("shop")
	for _, h := range []*home{tracked, unpacked} {
		if got := h.only(); len(got.messages) > 0 || len(got.Skipped) != 1 {
			t.Errorf("skipped %v, story:\n%s", got.Skipped, got.story())
		}
	}
}

func TestANewAiderChatLeavesTheEarlierOnesUnchanged(t *testing.T) {
	h := newAiderHome(t, aiderRuns)
	before, _ := h.sources()
	h.write("shop/"+aiderHistory, aiderRuns, "\n# aider chat started at 2027-01-03 08:00:00\n\n#### Go on  \n")
	after, _ := h.sources()
	kept := 0
	for _, source := range after {
		if source.Name == before[0].Name && source.Stamp == before[0].Stamp {
			kept++
		}
	}
	if len(after) != 2 || kept != 1 {
		t.Errorf("%d chats, %d unchanged", len(after), kept)
	}
}
