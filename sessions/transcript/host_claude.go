package transcript

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"smol/internal/has"
)

// Claude Code appends to projects/FOLDER/ID.jsonl. Subagents and long outputs lie under projects/FOLDER/ID/.
var claudeFormat = format{
	version: 2,
	stores:  oneStore(func(s *Store) { listClaude(s, filepath.Join(s.Path, "projects")) }),
	tools: map[string]tool{
		"bash":         {command: "command"},
		"powershell":   {command: "command"},
		"edit":         {path: "file_path", added: "new_string", removed: "old_string"},
		"multiedit":    {path: "file_path", each: "edits", added: "new_string", removed: "old_string"},
		"write":        {path: "file_path", added: "content"},
		"notebookedit": {path: "notebook_path", added: "new_source"},
	},
	injectedTags: []string{
		"local-command-caveat", "local-command-stdout", "local-command-stderr", "command-message", "user-prompt-submit-hook",
		"session-start-hook", "ide_opened_file", "ide_selection", "ide_diagnostics", "new-diagnostics", "system-note",
		"launch-selected-element", "mobile-simulator-selected-element", "mcp-resource", "browser_instruction",
	},
	retention: claudeRetention,
}

func claudeRetention(folder string) Retention {
	settings := struct{ CleanupPeriodDays int }{30}
	if !readSettings(filepath.Join(folder, "settings.json"), &settings) || settings.CleanupPeriodDays <= 0 {
		return unknownRetention
	}
	return Retention{MaxAge: min(time.Duration(settings.CleanupPeriodDays), longestRetention/day) * day}
}

// What a session's folder holds beside its subagents.
const (
	claudeResults   = "tool-results" // a folder of long outputs
	claudeTitleFile = "custom-title.json"
)

func listClaude(s *Store, projects string) {
	s.prune = []string{claudeResults}
	folders := map[string]*claudeFolder{}
	titleStamps := map[string]string{} // by a session's folder, which the walk meets before its file
	s.walk(projects, 5, func(path string, info fs.FileInfo) {
		dir := filepath.Dir(path)
		if strings.HasSuffix(path, claudeTitleFile) {
			titleStamps[dir] = stamp(info)
			return
		}
		if folders[dir] == nil {
			folders[dir] = &claudeFolder{}
		}
		folder := folders[dir]
		folder.files = append(folder.files, path)
		source := s.addLog(path, info, func(r *reader) error { return readClaude(r, projects, folder) })
		source.Stamp += titleStamps[strings.TrimSuffix(path, ".jsonl")]
	}, ".jsonl", claudeTitleFile)
}

// A claudeFolder holds the transcripts of one project. Versions up to 2.1 wrote the title of a session
// as a summary record at the head of a later session's file, naming the last message that it covers.
type claudeFolder struct {
	files  []string
	once   sync.Once
	titles map[string]string // by the uuid of that message
}

func (f *claudeFolder) summaries() map[string]string {
	f.once.Do(func() {
		f.titles = map[string]string{}
		for _, path := range f.files {
			recordsAt(path, 0, func(record gjson.Result) bool {
				leaf := record.Get("leafUuid").Str
				isSummary := leaf != "" && record.Get("type").Str == "summary"
				if isSummary {
					f.titles[leaf] = record.Get("summary").Str
				}
				return isSummary
			})
		}
	})
	return f.titles
}

// The sources of a title, of which a higher one wins.
const (
	summaryTitle = iota + 1
	modelTitle
	userTitle
)

type claudeState struct {
	TitleSource int  `json:"titleSource,omitempty"`
	Helper      bool `json:"helper,omitempty"` // Claude Code started this subagent for its own purposes
	// Queued holds the prompts that were typed while the model worked, and have not reached it yet.
	Queued []queuedPrompt `json:"queued,omitempty"`
	// Delivered holds the checksums of queued prompts that were read, and that a later record may repeat.
	Delivered   []uint32 `json:"delivered,omitempty"`
	PullRequest uint32   `json:"pullRequest,omitempty"` // a checksum of the last one's address
	// Relayed holds the checksums of subagents' calls that were read from progress records, and await their results.
	Relayed []uint32 `json:"relayed,omitempty"`
}

type claudeReader struct {
	*reader
	*claudeState
	sessionFolder string
	summaries     map[string]string
	seen          map[string]bool // the uuids of this read
}

func readClaude(r *reader, projects string, folder *claudeFolder) error {
	c := &claudeReader{reader: r, claudeState: keepState[claudeState](r), seen: map[string]bool{}}
	c.sessionFolder = strings.TrimSuffix(r.source.Name, ".jsonl")
	id, parent := filepath.Base(c.sessionFolder), ""
	if session, _, ok := strings.Cut(filepath.ToSlash(c.sessionFolder[len(projects):]), "/subagents/"); ok {
		c.sessionFolder = filepath.Join(projects, session)
		parent = filepath.Base(c.sessionFolder)
	}
	err := r.lines(func(record gjson.Result) {
		if r.ID == "" {
			c.begin(id, parent, record)
			if r.Parent == "" {
				c.summaries = folder.summaries()
			}
		}
		if !c.Helper {
			c.record(record)
		}
	})
	if r.Parent == "" {
		named, _ := readJSON(filepath.Join(c.sessionFolder, claudeTitleFile)) // Most sessions have none.
		c.setTitle(userTitle, named.Get("customTitle").Str)
	}
	return err
}

// begin says whose transcript it is, given its first record.
func (c *claudeReader) begin(id, parent string, first gjson.Result) {
	c.ID, c.Parent = id, parent
	if !strings.HasPrefix(id, "agent-") {
		return
	}
	keepFirst(&c.Parent, first.Get("sessionId").Str) // Older versions kept subagents beside their session.
	c.Helper = has.AnyPrefix(id, "agent-aprompt_suggestion", "agent-acompact") || textOf(first.Get("message.content")) == "Warmup"
	if c.Helper {
		c.skip(hostsOwn)
	}
}

// A claudeRow is what matters of a record of the conversation.
type claudeRow struct {
	kind, uuid, time, origin           string
	message                            gjson.Result
	meta, summary, apiError, sidechain bool
}

// parse stops as soon as it knows enough, since the bulk of a record repeats its message.
func (c *claudeReader) parse(record gjson.Result) (row claudeRow) {
	var isResult, hasFolder bool
	for key, value := range record.ForEach {
		switch key.Str {
		case "type":
			row.kind = value.Str
			if row.kind != "user" && row.kind != "assistant" && row.kind != "system" {
				return row
			}
		case "message":
			row.message = value
			isResult = strings.Contains(value.Raw[:min(len(value.Raw), 140)], `"tool_result"`)
		case "uuid":
			row.uuid = value.Str
		case "timestamp":
			row.time = value.Str
		case "origin":
			row.origin = value.Get("kind").Str
		case "cwd":
			keepFirst(&c.Project, value.Str)
			c.folder, hasFolder = value.Str, true
		case "gitBranch":
			c.onBranch(value.Str)
		case "isSidechain":
			row.sidechain = value.Bool()
		case "isMeta":
			row.meta = value.Bool()
		case "isCompactSummary":
			row.summary = value.Bool()
		case "isApiErrorMessage":
			row.apiError = value.Bool()
		}
		if isResult && hasFolder && row.kind != "" && row.time != "" {
			break
		}
	}
	return row
}

// claudeBookkeeping lists the records that hold nothing that was said or done.
var claudeBookkeeping = strings.Fields(`
	system file-history-snapshot file-history-delta attribution-snapshot content-replacement last-prompt call-started
	tools-used api-request api-request-blob api-request-shape api-request-route api-request-resumed cost-state mode atis-latch
	permission-mode memory-mode agent-name agent-color agent-setting tag worktree-state bridge-session frame-link session-owner
	derived-from continued-in fork-request host-row history-suppression data-flow-records data-flow-incomplete
	artifact-autoreact-ledger`)

func (c *claudeReader) record(record gjson.Result) {
	row := c.parse(record)
	if row.uuid != "" {
		c.seen[strings.Clone(row.uuid)] = true // The clone lets the record's memory go.
		c.setTitle(summaryTitle, c.summaries[row.uuid])
	}
	switch row.kind {
	case "user", "assistant":
		c.at(row.time)
		if !row.meta {
			c.blocks(row.message.Get("content"), func(text string) { c.text(row, text) }, c.toolResult)
		}
	case "progress":
		c.relayed(record)
	case "queue-operation":
		c.queueOperation(record)
	case "attachment": // Newer versions keep here a prompt that was typed while the model worked.
		queued := record.Get("attachment")
		if queued.Get("type").Str == "queued_command" && !queued.Get("isMeta").Bool() {
			c.at(record.Get("timestamp").Str)
			origin := cmp.Or(queued.Get("origin.kind").Str, queued.Get("commandMode").Str)
			c.userText(origin, textOf(queued.Get("prompt")))
		}
	case "custom-title":
		c.setTitle(userTitle, record.Get("customTitle").Str)
	case "ai-title":
		c.setTitle(modelTitle, record.Get("aiTitle").Str)
	case "summary":
		if leaf := record.Get("leafUuid").Str; leaf == "" || c.seen[leaf] {
			c.setTitle(summaryTitle, record.Get("summary").Str)
		}
	case "relocated":
		c.Project = cmp.Or(record.Get("relocatedCwd").Str, c.Project)
	case "pr-link":
		c.pullRequest(record.Get("prUrl").Str)
	default:
		if !slices.Contains(claudeBookkeeping, row.kind) {
			c.unknown(row.kind)
		}
	}
}

func (c *claudeReader) setTitle(source int, title string) {
	if title != "" && source >= c.TitleSource {
		c.Title, c.TitleSource = title, source
	}
}

// pullRequest notes a link to a pull request. Claude Code repeats that record as the session goes on.
func (c *claudeReader) pullRequest(address string) {
	if sum := textSum(address); address != "" && sum != c.PullRequest {
		c.PullRequest = sum
		c.add(Message{Kind: Output, Text: "Pull request " + address, Refs: []Ref{{Kind: PullRequest, Value: address}}})
	}
}

func (c *claudeReader) text(row claudeRow, text string) {
	switch {
	case row.apiError:
		c.sayError(text)
	case row.kind == "assistant":
		if row.message.Get("model").Str != "<synthetic>" {
			c.say(Answer, text)
		}
	case row.summary:
		c.say(Summary, text)
	case row.sidechain && c.Parent == "": // The first versions kept a subagent in this file. Its call holds its task too.
	default:
		c.userText(row.origin, text)
	}
}

var (
	// claudeNotices begin what tasks and other agents report, which arrives in the user's role.
	claudeNotices = []string{
		"<task-notification>", "<agent-notification>", "<bash-notification>", "<teammate-message", "<agent-message",
		"<cross-session-message", "<channel ", "<webhook-payload", "<non-user-message",
	}
	// claudeRemarks begin what Claude Code itself says in the user's role.
	claudeRemarks = []string{
		"<local-command-", "[Request interrupted by user", "Operation stopped by hook:", "Stop hook feedback:",
		"Caveat: The messages below were generated", "Unknown slash command:", "Unknown skill:", "<tick>",
	}
	// claudeControls are the commands that only set or show something in Claude Code, and ask nothing of the model.
	claudeControls = strings.Fields(`
		/add-dir /agents /clear /compact /config /context /copy /cost /doctor /effort /exit /export /fast /help /hooks /ide /login
		/logout /mcp /memory /model /permissions /plan /plugin /quit /release-notes /reload-plugins /remote-env /rename /resume
		/rewind /sandbox /skills /stats /status /tasks /theme /usage /vim`)
)

// userText reads a text in the user's role. origin says who wrote it, in the versions that record that.
func (c *claudeReader) userText(origin, text string) {
	text = strings.TrimSpace(text)
	isTyped := origin == "" || origin == "human" || origin == "prompt" || origin == "bash"
	switch {
	case text == "" || text == "Tool loaded." || has.AnyPrefix(text, claudeRemarks...):
	case !isTyped || has.AnyPrefix(text, claudeNotices...):
		c.say(Output, text)
	case strings.HasPrefix(text, "<bash-stdout>"):
		c.say(Output, between(text, "bash-stdout")+"\n"+between(text, "bash-stderr"))
	case strings.HasPrefix(text, "<bash-input>"):
		line := between(text, "bash-input")
		c.add(Message{Kind: Prompt, Text: "! " + line, Refs: commandRefs(line, c.workingFolder())})
	case strings.HasPrefix(text, "<command-"):
		name, arguments := between(text, "command-name"), strings.TrimSpace(between(text, "command-args"))
		if arguments != "" || !slices.Contains(claudeControls, name) {
			c.prompt(name + " " + arguments)
		}
	default:
		// A plan that is carried out in a new session ends with a note to the model.
		text, _, _ = strings.Cut(text, "\nIf you need specific details from before exiting plan mode")
		c.prompt(text)
	}
}

func (c *claudeReader) prompt(text string) {
	if !c.wasDelivered(text) {
		c.say(Prompt, text)
	}
}

func (c *claudeReader) toolResult(result toolResult) {
	output := textOf(result.content)
	if strings.HasPrefix(output, "<persisted-output>") {
		_, path, _ := strings.Cut(output, "saved to: ")
		path, _, _ = strings.Cut(path, "\n")
		output = savedOutput(filepath.Join(c.sessionFolder, claudeResults), path, output)
	}
	if !strings.HasPrefix(output, "The user doesn't want to proceed with this tool use.") {
		c.result(result.id, output, result.failed)
		return
	}
	// What the user typed when refusing a call is kept only here.
	c.result(result.id, "The user refused this call.", true)
	_, reason, _ := strings.Cut(output, "the user said:\n")
	reason, _, _ = strings.Cut(reason, "\n\nNote: The user's next message may contain")
	if !strings.HasPrefix(reason, "The user wants to clarify") {
		c.say(Prompt, reason)
	}
}
