package transcript

import (
	"net/url"
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"smol/internal/pathname"
)

// A tool says where the arguments of one of a host's tools hold what the call refers to. Each field
// is a gjson path, or several with spaces between if versions of the host differ. @this is the whole value.
type tool struct {
	command, folder      string // a shell's command line, and the folder that it runs in
	path, added, removed string // an edit
	patch                string // text in the format of apply_patch
	each                 string // a list whose items have the fields above, each item an edit or a command
	blocks               string // the edits to path, as SEARCH/REPLACE blocks
	deleted              string // a file that is deleted
	relay                relay
}

// A relay says where a tool that only calls a tool of an MCP server has the parts of that call.
type relay struct{ server, tool, arguments string }

func (r relay) unwrap(call gjson.Result) (name string, arguments gjson.Result) {
	return argument(call, r.server).Str + "_" + argument(call, r.tool).Str, decoded(argument(call, r.arguments))
}

func (t tool) edits() bool { return t.path != "" || t.patch != "" || t.deleted != "" }

// refs returns what a call with these arguments refers to. Relative paths count from folder.
func (t tool) refs(arguments gjson.Result, folder string) (refs []Ref) {
	if !t.edits() && t.command == "" {
		return nil
	}
	items := []gjson.Result{arguments}
	if list := argument(arguments, t.each); list.Exists() {
		items = list.Array()
	}
	folder = resolve(folder, argument(arguments, t.folder).Str)
	if file := argument(arguments, t.deleted).Str; file != "" {
		return []Ref{{Kind: FileDeleted, Value: resolve(folder, file)}}
	}
	sharedPath := argument(arguments, t.path).Str
	for _, item := range items {
		refs = append(refs, commandRefs(commandLine(argument(item, t.command)), folder)...)
		refs = append(refs, patchRefs(argument(item, t.patch).Str, folder)...)
		file := sharedPath
		if file == "" {
			file = argument(item, t.path).Str
		}
		if blocks := argument(item, t.blocks).Str; file != "" && blocks != "" {
			for _, edit := range replacements(blocks) {
				edit.Value = resolve(folder, file)
				refs = append(refs, edit)
			}
		} else if file != "" {
			added, removed := textOf(argument(item, t.added)), argument(item, t.removed).Str
			refs = append(refs, Ref{Kind: FileWritten, Value: resolve(folder, file), Added: added, Removed: removed})
		}
	}
	return refs
}

// argument returns the value at the first of the paths that exists.
func argument(arguments gjson.Result, paths string) gjson.Result {
	for path := range strings.FieldsSeq(paths) {
		if value := arguments.Get(path); value.Exists() {
			return value
		}
	}
	return gjson.Result{}
}

// commandLine returns a command that is given as a line, or as a program and its arguments.
func commandLine(command gjson.Result) string {
	if !command.IsArray() {
		return command.Str
	}
	all := listItems(command)
	switch {
	case len(all) == 3 && strings.HasSuffix(all[0], "sh"): // bash -lc LINE
		return all[2]
	case len(all) == 2 && all[0] == "apply_patch":
		return "apply_patch <<'EOF'\n" + all[1] + "\nEOF"
	}
	return strings.Join(all, " ")
}

// resolve returns the path of a file that is named from folder. The transcript may come from
// another system, so the paths' own form decides, and not this machine's.
func resolve(folder, file string) string {
	switch {
	case file == "":
		return folder
	case folder == "" || isRooted(file):
		return file
	case strings.Contains(folder, `\`):
		folder = pathname.Plain(folder)
		joined := path.Join(pathname.Slashed(folder), pathname.Slashed(file))
		if strings.HasPrefix(folder, `\\`) {
			joined = "/" + joined // Join has halved the start of a path on the network.
		}
		return strings.ReplaceAll(joined, "/", `\`)
	}
	return path.Join(folder, file)
}

// localPath returns the path in a file: URI, or in an editor's URI of a remote folder. Anything else is
// taken to be a path already.
func localPath(address string) string {
	if remote, isRemote := strings.CutPrefix(address, "vscode-remote://"); isRemote {
		_, remote, _ = strings.Cut(remote, "/")
		address = "file:///" + remote
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "file" {
		return address
	}
	return pathname.OfURI(parsed.Path)
}

func isRooted(file string) bool {
	return pathname.IsAbs(file) || strings.HasPrefix(file, "~")
}

var (
	// commitPattern matches the line with which git reports a commit: [main 1a2b3c4] Subject.
	commitPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\[(?:detached HEAD|[^\s\]]+)(?: \([^)]+\))? ([0-9a-f]{7,40})\] `)
	})
	pullRequestPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^https://[\w.-]+(?:/[\w.-]+)+/(?:pull|merge_requests)/\d+$`)
	})
)

// outputRefs finds the commits that an output reports, and a pull request's address if it is the only one and has its own line.
func outputRefs(output string) (refs []Ref) {
	var pulls []string
	for line := range strings.Lines(output) {
		line = strings.TrimPrefix(line, "Output: ") // Gemini CLI and Qwen Code put this before the first line.
		switch {
		case strings.HasPrefix(line, "["):
			if found := commitPattern().FindStringSubmatch(line); found != nil {
				refs = append(refs, Ref{Kind: Commit, Value: found[1]})
			}
		case strings.HasPrefix(line, "https://"):
			if address := strings.TrimSpace(line); pullRequestPattern().MatchString(address) {
				pulls = append(pulls, address)
			}
		}
	}
	if len(pulls) == 1 {
		refs = append(refs, Ref{Kind: PullRequest, Value: pulls[0]})
	}
	return refs
}
