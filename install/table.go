package install

import (
	"slices"
	"strings"

	"smol/internal/host"
)

// plainEntry is the form that most hosts take: {"mcpServers": {"smol": {"command": ..., "args": [...]}}}.
var plainEntry = entryFormat{key: "mcpServers"}

// pluginNote is about the hosts that run opencode 1's engine.
const pluginNote = " fetches a package from npm at its next start, as with any plugin; offline it waits about a minute. " +
	"smol install --tools-only avoids that, but adds no hooks or workflow."

var opencodePlugin = &pluginFormat{file: "plugins/smol.js", source: "opencode.js", replacesSnapshot: true, bringsWorkflow: true}

// All are the hosts that smol installs into. Their names and folders are in package host, and their events in package hook.
var All = []Host{
	{
		Host: host.Named("opencode"), tested: "2.2.5",
		oldest:       "1.14.34", // 1.1.53 fails on the field codemode, and on a plugin's default export
		userFiles:    []string{"opencode.json", "opencode.jsonc", "config.json"},
		projectFiles: []string{"../opencode.json", "../opencode.jsonc", "opencode.json", "opencode.jsonc"},
		entry: entryFormat{
			key: "mcp", innerKey: "servers", oneList: true, envField: "environment",
			fields: []field{{"type", "local"}, {"codemode", false}}, // version 2 would hide the tools behind a script tool
		},
		plugin: opencodePlugin, fullNote: "opencode 1" + pluginNote,
	},
	{
		Host: host.Named("claude"), tested: "2.1.358",
		userFiles: []string{".claude.json"}, entryFolder: host.Folder{"$CLAUDE_CONFIG_DIR", "~"},
		projectFiles: []string{"../.mcp.json"}, entry: plainEntry,
		// A hook names a path on this machine, so in a project it goes in the file that is not shared.
		hooks:    &hookFormat{file: "settings.json", projectFile: "settings.local.json", onWindows: noShell},
		workflow: claudeWorkflow,
		note:     "Claude Code asks before it first uses each tool; claude -p needs --allowedTools mcp__smol.",
	},
	{
		Host: host.Named("codex"), tested: "0.177.4",
		userFiles: []string{"config.toml"}, projectFiles: []string{"config.toml"},
		entry: entryFormat{
			key: "mcp_servers", forwardField: "env_vars", listsNoPrompts: true,
			fields: []field{{"omit_tools_from", []string{"deferred"}}},
		},
		passes:   isBasicVariable,
		hooks:    &hookFormat{file: "hooks.json", onWindows: powerShell, trustKey: []string{"hooks", "state"}},
		workflow: skillCommands("$"),
		fullNote: "Codex skips the hooks until you trust them with /hooks; the tools and memory work without. " +
			"The commands are skills: type $smol-plan.",
	},
	{
		Host: host.Named("gemini"), tested: "0.72.0",
		userFiles: []string{"settings.json"}, projectFiles: []string{"settings.json"}, entry: plainEntry,
		passes:   geminiPasses,
		hooks:    &hookFormat{file: "settings.json", onWindows: powerShell, inMilliseconds: true},
		workflow: geminiWorkflow,
		note:     "Gemini CLI starts servers only in folders that you trust.",
	},
	{
		Host: host.Named("pi"), tested: "1.11.0", dropsInstructions: true,
		userFiles: []string{"mcp.json"}, projectFiles: []string{"mcp.json"},
		entry:  entryFormat{key: "mcpServers", fields: []field{{"exposure", "direct"}}},
		plugin: &pluginFormat{file: "extensions/smol.js", source: "pi.js"}, workflow: markdownCommands("prompts", "$ARGUMENTS"),
	},
	{
		Host: host.Named("copilot"), tested: "1.0.102", dropsInstructions: true,
		userFiles: []string{"mcp-config.json"}, entry: plainEntry,
		hooks:    &hookFormat{file: "hooks/smol.json", layout: byEvent, header: []field{{"version", 1}}, onWindows: powerShell},
		workflow: skillCommands("/"),
	},
	{
		Host: host.Named("qwen"), tested: "0.24.4",
		userFiles: []string{"settings.json"}, projectFiles: []string{"settings.json"},
		entry:    entryFormat{key: "mcpServers", fields: []field{{"alwaysLoadTools", true}}},
		hooks:    &hookFormat{file: "settings.json", onWindows: chosenShell},
		workflow: markdownCommands("commands", "{{args}}"),
	},
	{
		Host: host.Named("kilo"), tested: "7.7.9",
		userFiles:    []string{"kilo.json", "kilo.jsonc", "config.json"},
		projectFiles: []string{"../kilo.json", "../kilo.jsonc", "kilo.json", "kilo.jsonc"},
		entry:        entryFormat{key: "mcp", oneList: true, envField: "environment", fields: []field{{"type", "local"}}},
		plugin:       opencodePlugin, fullNote: "Kilo" + pluginNote,
	},
	{
		Host: host.Named("goose"), tested: "1.52.0",
		userFiles: []string{"config.yaml"},
		entry: entryFormat{
			key: "extensions", commandField: "cmd", envField: "envs",
			fields: []field{{"enabled", true}, {"type", "stdio"}, {"name", serverName}},
		},
	},
	{
		Host: host.Named("droid"), tested: "0.225.2", dropsInstructions: true,
		userFiles: []string{"mcp.json"}, projectFiles: []string{"mcp.json"},
		entry:    entryFormat{key: "mcpServers", fields: []field{{"type", "stdio"}}},
		hooks:    &hookFormat{file: "settings.json", onWindows: cmdExe},
		workflow: markdownCommands("commands", "$ARGUMENTS"),
	},
	{
		Host: host.Named("kimi"), tested: "2.11.1", dropsInstructions: true,
		userFiles: []string{"mcp.json"}, entry: plainEntry,
		hooks: &hookFormat{file: "config.toml", layout: oneList, onWindows: cmdExe},
	},
	{
		Host: host.Named("cline"), tested: "3.0.76", dropsInstructions: true,
		userFiles: []string{"settings/cline_mcp_settings.json"}, otherFolders: inEditors("saoudrizwan.claude-dev"),
		entry: plainEntry,
	},
	{
		Host: host.Named("continue"), tested: "1.5.47", dropsInstructions: true,
		userFiles: []string{"config.yaml"}, formerFile: "config.json",
		entry: entryFormat{
			key: "mcpServers", inList: true, fields: []field{{"name", serverName}},
			header: []field{{"name", "Local Config"}, {"version", "1.0.0"}, {"schema", "v1"}},
		},
	},
	{
		Host: host.Named("crush"), tested: "0.46.1",
		userFiles: []string{"crush.json"}, projectFiles: []string{"crush.json", ".crush.json"},
		entry: entryFormat{key: "mcp", fields: []field{{"type", "stdio"}}},
	},
	{
		Host:      host.Named("cursor"),
		userFiles: []string{"mcp.json"}, projectFiles: []string{"mcp.json"},
		entry: entryFormat{key: "mcpServers", args: []string{"--project", workspaceVariable}},
	},
	{
		Host:      host.Named("vscode"),
		userFiles: []string{"mcp.json"}, projectFiles: []string{"mcp.json"},
		entry: entryFormat{key: "servers", fields: []field{{"type", "stdio"}}},
	},
	{
		Host: host.Named("roo"), dropsInstructions: true,
		userFiles: []string{"settings/mcp_settings.json"}, otherFolders: inEditors("rooveterinaryinc.roo-cline"),
		projectFiles: []string{"mcp.json"}, entry: plainEntry,
	},
	{
		Host: host.Named("zed"), dropsInstructions: true,
		userFiles: []string{"settings.json"}, projectFiles: []string{"settings.json"},
		entry: entryFormat{key: "context_servers"},
	},
	{
		Host: host.Named("windsurf"), dropsInstructions: true,
		userFiles: []string{"mcp_config.json"}, entry: plainEntry,
		otherFolders: []host.Folder{host.DevinFolder},
	},
	{
		Host: host.Named("antigravity"), dropsInstructions: true,
		userFiles: []string{"mcp_config.json"}, otherFolders: []host.Folder{{"~/.gemini/antigravity"}}, entry: plainEntry,
	},
	{
		Host: host.Named("kiro"), dropsInstructions: true,
		userFiles: []string{"settings/mcp.json"}, projectFiles: []string{"settings/mcp.json"}, entry: plainEntry,
	},
	{
		Host: host.Named("hermes"), dropsInstructions: true,
		userFiles: []string{"config.yaml"}, entry: entryFormat{key: "mcp_servers"}, passes: isBasicVariable,
	},
	{
		Host: host.Named("claude-desktop"), dropsInstructions: true,
		userFiles: []string{"claude_desktop_config.json"}, entry: plainEntry, passes: isBasicVariable,
		otherFolders: []host.Folder{host.ClaudeStoreFolder},
		note:         "Claude Desktop has no working folder: name your project's folder in the chat.",
	},
}

// inEditors lists an extension's folder in VS Code and in each of its forks.
func inEditors(extension string) (folders []host.Folder) {
	for _, editor := range host.EditorFolders {
		var folder host.Folder
		for _, place := range editor {
			folder = append(folder, place+"/globalStorage/"+extension)
		}
		folders = append(folders, folder)
	}
	return folders
}

func isBasicVariable(name string) bool {
	return slices.Contains(strings.Fields("HOME LANG PATH SHELL TERM TMPDIR USER APPDATA LOCALAPPDATA SYSTEMROOT TEMP USERPROFILE"), name)
}

// geminiPasses imitates Gemini CLI's own filter, so it must not follow smol's rules for secrets.
func geminiPasses(name string) bool {
	isIn := func(word string) bool { return strings.Contains(name, word) }
	return !slices.ContainsFunc([]string{"KEY", "TOKEN", "SECRET", "AUTH", "PASSWORD"}, isIn)
}
