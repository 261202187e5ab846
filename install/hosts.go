// Package install plugs smol into coding agents, takes it out again, and speaks
// their hook protocols. What differs between hosts is a row of one table.
//
// A host's settings keep every byte that is not smol's. They never get a key,
// and never an approval.
package install

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"smol/internal/config"
)

// Host is a coding agent that can start smol.
type Host struct {
	Name  string // on the command line
	Title string

	aliases []string
	program string                  // on PATH where it is installed
	folder  func(config.Env) string // the user's settings
	local   string                  // the folder for a project's settings; empty if it has none

	// The server's entry is named smol, under key, in one of these files. They are
	// relative to the folder of settings, and the first is made if there is none.
	userFiles, localFiles []string
	key                   string
	argv                  bool     // the program and its arguments are one list
	args                  []string // after serve
	fields                []field  // what else the entry needs; a value that the user changed stays

	// passes picks the variables that the host hands to a server, if not all.
	passes func(variable string) bool

	extras func(site) []part // hooks and workflow
	// hooked hosts get the snapshot from their hook, the others from the server's instructions.
	hooked bool
	// replaces is true where the instructions carry the snapshot too, and the hook puts its own in that one's place.
	replaces bool

	always, withExtras, toolsOnly string // what the user must know after an install
}

// forwarded are the variables that Codex is asked to pass on. Only their names are written.
var forwarded = []string{
	"BRAVE_API_KEY", "SEARXNG_URL", "SMOL_BRAVE_URL", "SMOL_HOME",
	"XDG_DATA_HOME", "OPENCODE_DB", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "PI_CODING_AGENT_DIR", "PI_CODING_AGENT_SESSION_DIR",
	"HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY",
}

const codexTrust = "Codex skips the hooks until you trust them with /hooks; the tools and memory work without."

// All are the hosts that smol knows.
var All = []Host{
	{
		Name: "opencode", Title: "opencode", program: "opencode",
		folder: func(e config.Env) string { return filepath.Join(xdgConfig(e), "opencode") }, local: ".opencode",
		userFiles:  []string{"opencode.json", "opencode.jsonc", "config.json"},
		localFiles: []string{"../opencode.json", "../opencode.jsonc", "opencode.json", "opencode.jsonc"},
		key:        "mcp", argv: true, fields: []field{{"type", "local"}, {"codemode", false}},
		extras: opencodeExtras, hooked: true, replaces: true,
		withExtras: "With any plugin, opencode 1 fetches a package from npm at its next start; offline it waits about a minute. --tools-only needs no plugin.",
	},
	{
		Name: "claude", Title: "Claude Code", aliases: []string{"claude-code"}, program: "claude",
		folder: func(e config.Env) string { return moved(e, "CLAUDE_CONFIG_DIR", ".claude") }, local: ".claude",
		userFiles: []string{claudeState}, localFiles: []string{"../.mcp.json"},
		key: "mcpServers", extras: claudeExtras, hooked: true,
		always: "Claude Code asks before it first uses each tool; claude -p needs --allowedTools mcp__smol.",
	},
	{
		Name: "codex", Title: "Codex", program: "codex",
		folder: func(e config.Env) string { return moved(e, "CODEX_HOME", ".codex") }, local: ".codex",
		userFiles: []string{"config.toml"}, localFiles: []string{"config.toml"},
		key: "mcp_servers", fields: []field{{"omit_tools_from", []string{"deferred"}}, {"env_vars", forwarded}},
		passes: basic, extras: codexExtras,
		withExtras: codexTrust + " The commands are skills: type $smol-plan.",
	},
	{
		Name: "gemini", Title: "Gemini CLI", aliases: []string{"gemini-cli"}, program: "gemini",
		folder: func(e config.Env) string { return filepath.Join(moved(e, "GEMINI_CLI_HOME", ""), ".gemini") }, local: ".gemini",
		userFiles: []string{"settings.json"}, localFiles: []string{"settings.json"},
		key: "mcpServers", passes: func(name string) bool { return !secretLike(name) },
		extras: geminiExtras,
		always: "Gemini CLI starts servers only in folders that you trust.",
	},
	{
		Name: "pi", Title: "pi", program: "pi",
		folder: func(e config.Env) string { return moved(e, "PI_CODING_AGENT_DIR", ".pi/agent") }, local: ".pi",
		userFiles: []string{"mcp.json"}, localFiles: []string{"mcp.json"},
		key: "mcpServers", fields: []field{{"exposure", "direct"}},
		extras: piExtras, hooked: true,
		toolsOnly: "pi shows no server's instructions, so without the extension the model has to read its memory with the memory tool.",
	},
	{
		Name: "cursor", Title: "Cursor", program: "cursor",
		folder: func(e config.Env) string { return filepath.Join(e.Home, ".cursor") }, local: ".cursor",
		userFiles: []string{"mcp.json"}, localFiles: []string{"mcp.json"},
		key: "mcpServers", args: []string{"--project", "${workspaceFolder}"},
	},
	{
		Name: "vscode", Title: "VS Code", aliases: []string{"vs-code", "code"}, program: "code",
		folder: func(e config.Env) string { return filepath.Join(appData(e), "Code", "User") }, local: ".vscode",
		userFiles: []string{"mcp.json"}, localFiles: []string{"mcp.json"},
		key: "servers", fields: []field{{"type", "stdio"}},
	},
	{
		Name: "claude-desktop", Title: "Claude Desktop",
		folder:    func(e config.Env) string { return filepath.Join(appData(e), "Claude") },
		userFiles: []string{"claude_desktop_config.json"},
		key:       "mcpServers", passes: basic,
		always: "Claude Desktop has no working folder: name your project's folder in the chat.",
	},
	{
		Name: "zed", Title: "Zed", program: "zed",
		folder: zedFolder, local: ".zed",
		userFiles: []string{"settings.json"}, localFiles: []string{"settings.json"},
		key: "context_servers",
	},
}

// Names are the names of all hosts.
func Names() []string {
	var names []string
	for _, h := range All {
		names = append(names, h.Name)
	}
	return names
}

// Named returns the host that a user means by name.
func Named(name string) (Host, error) {
	wanted := strings.ToLower(strings.ReplaceAll(name, " ", "-"))
	for _, h := range All {
		if h.Name == wanted || slices.Contains(h.aliases, wanted) {
			return h, nil
		}
	}
	return Host{}, fmt.Errorf("%q is not a known host; use %s, or smol install --print for any other", name, strings.Join(Names(), ", "))
}

// Present reports whether the user has the host. It starts nothing.
func (h Host) Present(env config.Env) bool {
	_, err := os.Stat(h.folder(env))
	return err == nil || h.program != "" && onPath(env, h.program) != ""
}

// ServesProjects reports whether the host reads settings from a project.
func (h Host) ServesProjects() bool { return h.local != "" }

func basic(name string) bool {
	return slices.Contains(strings.Fields("HOME LANG PATH SHELL TERM TMPDIR USER APPDATA LOCALAPPDATA SYSTEMROOT TEMP USERPROFILE"), name)
}

func secretLike(name string) bool {
	return slices.ContainsFunc([]string{"KEY", "TOKEN", "SECRET", "AUTH", "PASSWORD"}, func(word string) bool { return strings.Contains(name, word) })
}

func onPath(env config.Env, program string) string {
	for _, dir := range filepath.SplitList(env.Vars["PATH"]) {
		if path, err := exec.LookPath(filepath.Join(dir, program)); err == nil && filepath.IsAbs(path) {
			return path
		}
	}
	return ""
}

// moved is the folder that a variable names, or else a folder in the user's home.
func moved(e config.Env, variable, usual string) string {
	if dir := e.Vars[variable]; dir != "" {
		return e.Expand(dir)
	}
	return filepath.Join(e.Home, usual)
}

func xdgConfig(e config.Env) string { return moved(e, "XDG_CONFIG_HOME", ".config") }

func appData(e config.Env) string {
	switch runtime.GOOS {
	case "windows":
		return moved(e, "APPDATA", "AppData/Roaming")
	case "darwin":
		return filepath.Join(e.Home, "Library", "Application Support")
	}
	return xdgConfig(e)
}

func zedFolder(e config.Env) string {
	switch runtime.GOOS {
	case "windows":
		return filepath.Join(appData(e), "Zed")
	case "darwin":
		return filepath.Join(e.Home, ".config", "zed")
	}
	return filepath.Join(xdgConfig(e), "zed")
}
