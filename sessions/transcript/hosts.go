package transcript

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
)

// A Host is a program whose conversations can be read.
type Host struct {
	Name string
	// Expires is set if the host deletes old transcripts by itself.
	Expires bool
	// Resume is the command that continues a session, without the session's id.
	Resume string

	folder    string // the host's own folder, under the home folder
	variable  string // names another place for it
	within    string // the way from that place to the folder
	bareTools bool   // it calls smol's tools without a server's name
	stores    func(folder string, vars map[string]string) []*Store
}

// Hosts lists every host that is read.
var Hosts = []*Host{
	{Name: "opencode", Resume: "opencode --session", folder: ".local/share/opencode", variable: "XDG_DATA_HOME", within: "opencode", stores: opencodeStores},
	{Name: "claude", Resume: "claude --resume", Expires: true, folder: ".claude", variable: "CLAUDE_CONFIG_DIR", stores: one(listClaude)},
	{Name: "codex", Resume: "codex resume", folder: ".codex", variable: "CODEX_HOME", stores: codexStores},
	{Name: "gemini", Resume: "gemini --resume", Expires: true, folder: ".gemini", variable: "GEMINI_CLI_HOME", within: ".gemini", stores: one(listGemini)},
	{Name: "pi", Resume: "pi --session", folder: ".pi/agent", variable: "PI_CODING_AGENT_DIR", stores: piStores("PI_CODING_AGENT_SESSION_DIR")},
	{Name: "smolt", Resume: "smolt --session", folder: ".smolt/agent", variable: "SMOLT_CODING_AGENT_DIR", bareTools: true, stores: piStores("SMOLT_CODING_AGENT_SESSION_DIR")},
	{Name: "smol", Resume: "smol-agent --session", folder: ".smol/agent", variable: "SMOL_HOME", within: "agent", bareTools: true, stores: piStores("")},
}

// HostNames lists the hosts' names.
func HostNames() (names []string) {
	for _, host := range Hosts {
		names = append(names, host.Name)
	}
	return names
}

// FindHost accepts a host's name as people write it: "claude", "Claude Code", "gemini-cli".
func FindHost(name string) (*Host, error) {
	plain := strings.NewReplacer(" ", "", "-", "", "_", "").Replace(strings.ToLower(name))
	for _, host := range Hosts {
		rest, ok := strings.CutPrefix(plain, host.Name)
		if ok && (rest == "" || rest == "code" || rest == "cli" || rest == "agent") {
			return host, nil
		}
	}
	return nil, fmt.Errorf("there is no host %q; use one of %s", name, strings.Join(HostNames(), ", "))
}

// Folder returns where the host keeps its files, given a home folder and the variables that may
// move it. expand makes a variable's value an absolute path.
func (h *Host) Folder(home string, vars map[string]string, expand func(string) string) string {
	if moved := vars[h.variable]; moved != "" {
		return filepath.Join(expand(moved), h.within)
	}
	return filepath.Join(home, h.folder)
}

// Stores returns the stores in the host's folder, whether or not they exist.
func (h *Host) Stores(folder string, vars map[string]string, expand func(string) string) []*Store {
	paths := map[string]string{"OPENCODE_DB": vars["OPENCODE_DB"]} // relative to the host's folder
	for _, name := range []string{"PI_CODING_AGENT_SESSION_DIR", "SMOLT_CODING_AGENT_SESSION_DIR", "CODEX_SQLITE_HOME"} {
		if vars[name] != "" {
			paths[name] = expand(vars[name])
		}
	}
	stores := h.stores(folder, paths)
	for _, store := range stores {
		store.Host = h
	}
	return stores
}

func one(list func(*Store)) func(string, map[string]string) []*Store {
	return func(folder string, _ map[string]string) []*Store { return []*Store{{Path: folder, list: list}} }
}

func piStores(variable string) func(string, map[string]string) []*Store {
	return func(folder string, vars map[string]string) []*Store {
		return []*Store{{Path: cmp.Or(vars[variable], filepath.Join(folder, "sessions")), list: listPi}}
	}
}
