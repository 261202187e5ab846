//go:build hosts

package agent_test

import (
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"smol/fixtures/isolate"
	"smol/fixtures/model"
)

// No provider can be called from a test, so pi stands witness: it is in daily use with
// all four wires. Both agents hold the same conversation, and their last requests are compared.

// piDifferences explains each way in which the requests differ. A pattern is for "+" (only ours) or
// "-" (only pi's), a path and its value.
var piDifferences = map[string][]difference{
	"anthropic": {
		strictTools,
		{`^.messages\.2\.content\.\d\.content[ .]`, "a result is a list of one text, as Anthropic's SDK makes it; pi's string is its short form"},
		{`^\+messages\.2\.content\.1\.cache_control`, "a mark where the last request ended finds that cache after any number of blocks"},
		{`^-tools\.0\.eager_input_streaming`, "pi shows a call's arguments as they arrive, and we show the call when it is whole"},
	},
	"openai": {
		strictTools,
		{`^\+tools\.0\.|^-additional_tools\.`, "pi sends its tools as an item, to change them in mid-session; ours never change"},
	},
	"gemini": {
		{`^-toolConfig\.functionCallingConfig\.mode`, strictTools.why},
		{`^.contents\.3\.parts\.[12]\.(thoughtSignature|text "")`, "a signature on an empty text goes back as it came; pi moves it"},
		{`^-systemInstruction\.role`, "Google's SDK gives the instruction a role, which the API ignores"},
	},
	"deepseek": {
		strictTools,
		{`^.messages\.[16]\.content[ .]`, "a prompt is a string, since not every server takes a list"},
	},
}

type difference struct{ pattern, why string }

var strictTools = difference{`strict (true|false)$`, "pi rewrites its schemas for strict sampling; an extension's must go as they are"}

func TestRequestsAgreeWithPis(t *testing.T) {
	for _, c := range []struct{ ours, theirs, id, path string }{
		{"anthropic", "anthropic", "claude-sonnet-5", ""},
		{"openai", "openai", "gpt-5.6-sol", "/v1"},
		{"gemini", "google", "gemini-3.7-flash", "/v1beta"},
		{"deepseek", "deepseek", "deepseek-v4-pro", "/v1"},
	} {
		t.Run(c.ours, func(t *testing.T) {
			look := model.Reply{Reasoning: "Hm.", Signature: "first", Text: "Looking.", Phase: "commentary", Calls: []model.Call{
				{ID: "call_a", Name: "read", Args: `{"path":"README.md"}`}, {ID: "call_b", Name: "read", Args: `{"path":"missing"}`},
			}}
			done := model.Reply{Reasoning: "So.", Signature: "second", Text: "Done.", Phase: "final_answer"}
			r := providersRig(t, inTurn(look, done))
			r.opts.Model, r.opts.Thinking = c.ours+"/"+c.id, "high"
			r.open().must("Look.")
			r.opts.Continue = true
			r.open().must("Go on.")

			witness := model.StartStrict(inTurn(look, done), func(objection string) { t.Error("pi: " + objection) })
			defer witness.Close()
			pi := startPi(t, c.theirs, witness.URL+c.path)
			for _, prompt := range [][]string{{"Look."}, {"-c", "Go on."}} {
				args := append([]string{"--model", c.theirs + "/" + c.id, "--thinking", "high"}, prompt...)
				if out, err := pi.Ask(t.Context(), r.dir, args...).CombinedOutput(); err != nil {
					t.Fatalf("pi: %v\n%s", err, out)
				}
			}
			requests := witness.Requests()
			explain(t, piDifferences[c.ours], differences(leaves(r.last()), leaves(requests[len(requests)-1])))
		})
	}
}

func startPi(t *testing.T, provider, url string) *isolate.Agent {
	home, err := isolate.NewHome(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	pi, err := isolate.Pi.Setup(home, os.Getenv("SMOL_TEST_NODE_MODULES"), url)
	if err == nil {
		err = home.Write(".pi/agent/models.json", fmt.Sprintf(`{"providers":{%q:{"baseUrl":%q,"apiKey":"k"}}}`, provider, url))
	}
	if err != nil {
		t.Fatal(err)
	}
	return pi
}

// ownWords are the paths of what each agent words for itself: its system prompt, its tools and their results.
var ownWords = regexp.MustCompile(`(description|[sS]chema|parameters|^tools.*name|cache_key|^system.*text|^(messages|input)\.0\.content` +
	`|\.output|\.error)$`)

// leaves lists the values of a request, each after its path. Of the tools, only the first counts.
func leaves(r model.Request) map[string]bool {
	found := map[string]bool{"path " + r.Path: true}
	for _, name := range []string{"Authorization", "X-Api-Key", "X-Goog-Api-Key", "Anthropic-Version", "Anthropic-Beta"} {
		if value := r.Header.Get(name); value != "" {
			found["header "+name+" "+value] = true
		}
	}
	var walk func(path string, value gjson.Result)
	walk = func(path string, value gjson.Result) {
		isResult := slices.ContainsFunc(r.Results(), func(result model.Message) bool { return result.Text == value.Str })
		switch {
		case regexp.MustCompile(`(tools|functionDeclarations)\.[1-9]`).MatchString(path):
		case value.Type == gjson.String && isResult, ownWords.MatchString(path) && !value.IsArray():
			found[path+" …"] = true
		case value.Type == gjson.JSON && len(value.Raw) > 2:
			value.ForEach(func(key, member gjson.Result) bool {
				walk(strings.TrimPrefix(path+"."+key.String(), "."), member)
				return true
			})
		default:
			found[path+" "+value.Raw] = true
		}
	}
	body := r.Body
	if first := gjson.GetBytes(body, "input.0"); first.Get("type").Str == "additional_tools" { // it would shift the other items
		walk("additional_tools", first)
		body, _ = sjson.DeleteBytes(body, "input.0")
	}
	walk("", gjson.ParseBytes(body))
	return found
}

func differences(ours, theirs map[string]bool) (all []string) {
	for _, leaf := range slices.Sorted(maps.Keys(ours)) {
		if !theirs[leaf] {
			all = append(all, "+"+leaf)
		}
	}
	for _, leaf := range slices.Sorted(maps.Keys(theirs)) {
		if !ours[leaf] {
			all = append(all, "-"+leaf)
		}
	}
	return all
}

func explain(t *testing.T, explanations []difference, differences []string) {
	for _, e := range explanations {
		before := len(differences)
		differences = slices.DeleteFunc(differences, regexp.MustCompile(e.pattern).MatchString)
		if len(differences) == before {
			t.Errorf("no longer a difference: %s", e.why)
		}
	}
	if len(differences) > 0 {
		t.Errorf("unexplained differences:\n%s", strings.Join(differences, "\n"))
	}
}
