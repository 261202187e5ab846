package transcript

import (
	"cmp"
	"path/filepath"

	"smol/internal/config"
	"smol/internal/host"
)

// A Host is a program whose conversations can be read.
type Host struct {
	*host.Host

	format    *format
	extension string // the id of its extension for editors, if that keeps tasks in Roo Code's format
	bareTools bool   // it calls smol's tools without a server's name
}

// Hosts lists every host that is read.
var Hosts = []*Host{
	{Host: host.Named("opencode"), format: opencodeFormat("opencode", "OPENCODE_DB")},
	{Host: host.Named("claude"), format: &claudeFormat},
	{Host: host.Named("codex"), format: &codexFormat},
	{Host: host.Named("gemini"), format: &geminiFormat},
	{Host: host.Named("pi"), format: piFormat("PI_CODING_AGENT_SESSION_DIR")},
	{Host: host.Named("copilot"), format: &copilotFormat},
	{Host: host.Named("cline"), format: &clineFormat, extension: "saoudrizwan.claude-dev"},
	{Host: host.Named("kilo"), format: opencodeFormat("kilo", "KILO_DB"), extension: "kilocode.kilo-code"},
	{Host: host.Named("qwen"), format: &qwenFormat},
	{Host: host.Named("crush"), format: &crushFormat},
	{Host: host.Named("goose"), format: &gooseFormat},
	{Host: host.Named("droid"), format: &droidFormat},
	{Host: host.Named("kimi"), format: &kimiFormat},
	{Host: host.Named("continue"), format: &continueFormat, bareTools: true},
	{Host: host.Named("cursor"), format: &cursorFormat},
	{Host: host.Named("vscode"), format: &vscodeFormat},
	{Host: host.Named("roo"), format: &rooFormat, extension: "rooveterinaryinc.roo-cline"},
	{Host: host.Named("zed"), format: &zedFormat},
	{Host: host.Named("aider"), format: &aiderFormat},
	{Host: host.Named("antigravity"), format: &antigravityFormat},
	{Host: host.Named("kiro"), format: &kiroFormat},
	{Host: host.Named("hermes"), format: &hermesFormat},
	{Host: host.Named("claude-desktop"), format: &claudeDesktopFormat},
	{Host: host.Named("smolt"), format: piFormat("SMOLT_CODING_AGENT_SESSION_DIR"), bareTools: true},
	{Host: host.Named("smol"), format: piFormat(""), bareTools: true},
}

// A format is how one host, or a family of hosts, stores conversations.
type format struct {
	// version goes up when the reader yields more, or better, from the same transcripts.
	version int
	// stores returns the stores in the host's folder, whether or not they exist. env is empty if the
	// folder is a copy from elsewhere, to which this machine's home and variables do not apply.
	stores func(folder string, env config.Env) []*Store
	// tools describes those that run commands or write files, by their name in lower case.
	tools map[string]tool
	// injectedTags names the elements in which the host adds its own text to prompts and output.
	injectedTags []string
	// retention reads the settings of a host that deletes old transcripts, given its store's path.
	retention func(store string) Retention
}

// sharedVersion counts toward every format's version. It goes up when the code that all readers use improves.
const sharedVersion = 1

// FindHost accepts a host's name as people write it: "claude", "Claude Code", "gemini-cli".
func FindHost(name string) (*Host, error) {
	row, err := host.Find(name, tableRows())
	for _, h := range Hosts {
		if h.Host == row {
			return h, nil
		}
	}
	return nil, err
}

func tableRows() (rows []*host.Host) {
	for _, h := range Hosts {
		rows = append(rows, h.Host)
	}
	return rows
}

// Stores returns the host's stores for the home folder and variables in env, whether or not they exist.
func (h *Host) Stores(env config.Env) []*Store { return h.stores(h.Data.Path(env), env) }

// StoresIn returns the stores in a copy of the host's own folder.
func (h *Host) StoresIn(folder string) []*Store { return h.stores(folder, config.Env{}) }

func (h *Host) stores(folder string, env config.Env) (stores []*Store) {
	defer func() {
		if fault := recover(); fault != nil { // Some hosts' stores are found by reading their files.
			stores = []*Store{{Host: h, Path: folder, list: func(s *Store) { s.fail(FaultError(fault)) }}}
		}
	}()
	stores = h.format.stores(folder, env)
	if h.extension != "" {
		stores = append(stores, extensionStores(h.extension, env)...)
	}
	for _, store := range stores {
		store.Host = h
		store.format = cmp.Or(store.format, h.format)
		store.Version = sharedVersion + store.format.version
	}
	return stores
}

// oneStore is the stores function of a host whose whole folder is one store.
func oneStore(list func(*Store)) func(string, config.Env) []*Store {
	return func(folder string, _ config.Env) []*Store { return []*Store{{Path: folder, list: list}} }
}

// movedBy returns the path that a variable names, or else usual.
func movedBy(env config.Env, variable, usual string) string {
	if moved := (host.Folder{"$" + variable}).Path(env); moved != "" {
		return moved
	}
	return usual
}

// storesAt returns a store at path in each of the folders. They lie outside the host's own folder, so a copy of that has none.
func storesAt(env config.Env, path string, list func(*Store), folders ...host.Folder) (stores []*Store) {
	if env.Home == "" {
		return nil
	}
	for _, folder := range folders {
		if dir := folder.Path(env); dir != "" {
			stores = append(stores, &Store{Path: filepath.Join(dir, path), list: list})
		}
	}
	return stores
}
