package transcript

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"smol/internal/config"
	"smol/internal/host"
	"smol/internal/pathname"
)

// Claude Desktop's agent mode runs Claude Code with a folder of its own for each session,
// local-agent-mode-sessions/ACCOUNT/ORGANISATION/local_ID/.claude. local_ID.json describes the session.
var claudeDesktopFormat = format{
	version: claudeFormat.version,
	stores: func(folder string, env config.Env) []*Store {
		const sessions = "local-agent-mode-sessions"
		own := &Store{Path: filepath.Join(folder, sessions), list: listClaudeDesktop}
		return append(storesAt(env, sessions, listClaudeDesktop, host.ClaudeStoreFolder), own)
	},
	tools:        claudeFormat.tools,
	injectedTags: slices.Concat(claudeFormat.injectedTags, []string{"uploaded_files"}),
}

func listClaudeDesktop(s *Store) {
	for _, account := range s.subfolders(s.Path) {
		for _, organisation := range s.subfolders(account) {
			for _, session := range s.subfolders(organisation) {
				if strings.HasPrefix(filepath.Base(session), "local_") {
					listClaudeDesktopSession(s, session)
				}
			}
		}
	}
}

func listClaudeDesktopSession(s *Store, folder string) {
	first, aboutPath := len(s.sources), folder+".json"
	listClaude(s, filepath.Join(folder, ".claude", "projects"))
	aboutStamp := fileStamp(aboutPath)
	for i := first; i < len(s.sources); i++ {
		source := &s.sources[i]
		readTranscript := source.read
		source.Stamp += aboutStamp
		source.read = func(r *reader) error {
			about, _ := readJSON(aboutPath) // Without it the project is the transcript's, which may be in a virtual machine.
			r.project = about.Get("userSelectedFolders.0").Str
			r.sink = mountedSink{r.sink, listItems(about.Get("userSelectedFolders"))}
			err := readTranscript(r)
			if r.Parent == "" {
				r.Title = cmp.Or(about.Get("title").Str, r.Title)
			}
			return err
		}
	}
}

// A mountedSink gives files their real paths. The virtual machine sees each of the folders
// that the user chose as /sessions/NAME/mnt/FOLDER.
type mountedSink struct {
	Sink
	folders []string
}

func (s mountedSink) Add(m Message) {
	for i, ref := range m.Refs {
		if ref.Kind == Command || !strings.HasPrefix(ref.Value, "/sessions/") {
			continue
		}
		_, mounted, _ := strings.Cut(ref.Value, "/mnt/")
		for _, folder := range s.folders {
			name := pathname.Base(folder)
			if file, isInside := strings.CutPrefix(mounted, name+"/"); isInside {
				m.Refs[i].Value = resolve(folder, file)
			}
		}
	}
	s.Sink.Add(m)
}
