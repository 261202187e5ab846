package host

import "slices"

// The folders of the hosts that keep settings and transcripts together.
var (
	claudeHome   = Folder{"$CLAUDE_CONFIG_DIR", "~/.claude"}
	codexHome    = Folder{"$CODEX_HOME", "~/.codex"}
	geminiHome   = Folder{"$GEMINI_CLI_HOME/.gemini", "~/.gemini"}
	piHome       = Folder{"$PI_CODING_AGENT_DIR", "~/.pi/agent"}
	copilotHome  = Folder{"$COPILOT_HOME", "~/.copilot"}
	clineHome    = Folder{"$CLINE_DATA_DIR", "$CLINE_DIR/data", "~/.cline/data"}
	droidHome    = Folder{"$FACTORY_HOME_OVERRIDE/.factory", "~/.factory"}
	kimiHome     = Folder{"$KIMI_CODE_HOME", "~/.kimi-code"}
	continueHome = Folder{"$CONTINUE_GLOBAL_DIR", "~/.continue"}
	kiroHome     = Folder{"$KIRO_HOME", "~/.kiro"}
	hermesHome   = slices.Concat(Folder{"$HERMES_HOME"}, localAppData("hermes"), Folder{"~/.hermes"})
	rooHome      = AppData("Code/User/globalStorage/rooveterinaryinc.roo-cline")
)

// The folders in which editors keep a user's settings, chats and the data of extensions.
var (
	// VSCodeFolders are those of VS Code's builds, and of its server on a remote machine.
	VSCodeFolders = []Folder{
		AppData("Code/User"), AppData("Code - Insiders/User"), AppData("VSCodium/User"), {"~/.vscode-server/data/User"},
	}
	CursorFolder = AppData("Cursor/User")
	// EditorFolders are those of every editor that runs VS Code's extensions.
	EditorFolders = append([]Folder{CursorFolder, {"~/.cursor-server/data/User"}, AppData("Windsurf/User")}, VSCodeFolders...)
)

// Folders that hold transcripts or settings apart from their host's own.
var (
	RooCLIFolder  = Folder{"~/.vscode-mock/global-storage"}
	KiroCLIFolder = slices.Concat(Folder{"darwin:~/Library/Application Support/kiro-cli"}, localAppData("kiro-cli"), xdgData("kiro-cli"))
	// CursorChatsFolder is where cursor-agent keeps its chats when XDG_CONFIG_HOME is set.
	CursorChatsFolder = xdgConfig("cursor")
	// ClaudeStoreFolder is that of Claude Desktop when it comes from the Microsoft Store.
	ClaudeStoreFolder = localAppData("Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude")
	// DevinFolder is that of Windsurf under its newer name.
	DevinFolder = slices.Concat(Folder{"windows:$APPDATA/devin"}, xdgConfig("devin"))
)

// All is the table of hosts.
var All = []*Host{
	{
		Name: "opencode", Title: "opencode", Program: "opencode",
		Settings: xdgConfig("opencode"), Data: xdgData("opencode"), Variables: []string{"OPENCODE_DB"},
		Private:         []Folder{{"$OPENCODE_CONFIG_DIR"}, {"$XDG_STATE_HOME/opencode", "~/.local/state/opencode"}},
		ProjectSettings: ".opencode", Skills: []string{"skills", "skill"},
		Resume: "opencode --session {}", Start: "opencode --prompt {}",
	},
	{
		Name: "claude", Title: "Claude Code", Program: "claude",
		Settings: claudeHome, Data: claudeHome,
		Private:         []Folder{{"~/.claude.json"}, {"~/.claude.json.backup"}},
		ProjectSettings: ".claude", Skills: []string{"skills"},
		Resume: "claude --resume {}", Start: "claude {}",
	},
	{
		Name: "codex", Title: "Codex", Program: "codex",
		Settings: codexHome, Data: codexHome, Private: []Folder{{"$CODEX_SQLITE_HOME"}},
		ProjectSettings: ".codex", Skills: []string{"skills"},
		Resume: "codex resume {}", Start: "codex {}",
	},
	{
		Name: "gemini", Title: "Gemini CLI", Program: "gemini",
		Settings: geminiHome, Data: geminiHome,
		ProjectSettings: ".gemini", Skills: []string{"skills"},
		Resume: "gemini --resume {}", Start: "gemini --prompt-interactive {}",
	},
	{
		Name: "pi", Title: "pi", Program: "pi",
		Settings: piHome, Data: piHome, Private: []Folder{{"~/.pi"}, {"$PI_CODING_AGENT_SESSION_DIR"}},
		ProjectSettings: ".pi", Skills: []string{"skills"},
		Resume: "pi --session {}", Start: "pi {}",
	},
	{
		Name: "smolt", Title: "smolt", Program: "smolt",
		Data:    Folder{"$SMOLT_CODING_AGENT_DIR", "~/.smolt/agent"},
		Private: []Folder{{"~/.smolt"}, {"$SMOLT_CODING_AGENT_SESSION_DIR"}},
		Resume:  "smolt --session {}", Start: "smolt {}",
	},
	{
		Name: "smol", Title: "smol-agent", Program: "smol-agent",
		Data: Folder{"$SMOL_HOME/agent", "~/.smol/agent"}, Private: []Folder{{"$SMOL_HOME", "~/.smol"}},
		Resume: "smol-agent --session {}", Start: "smol-agent {}",
	},
	{
		Name: "copilot", Title: "Copilot CLI", Aliases: []string{"github-copilot"}, Program: "copilot",
		Settings: copilotHome, Data: copilotHome, Private: []Folder{xdgConfig("github-copilot")},
		Skills: []string{"skills"},
		Resume: "copilot --resume={}", Start: "copilot --interactive {}",
	},
	{
		Name: "cline", Title: "Cline", Program: "cline",
		Settings: clineHome, Data: clineHome, Private: []Folder{{"$CLINE_DIR", "~/.cline"}, {"$CLINE_SESSION_DATA_DIR"}},
		Resume: "cline --id {}", Start: "cline --tui {}",
	},
	{
		Name: "kilo", Title: "Kilo Code", Program: "kilo",
		Settings: xdgConfig("kilo"), Data: xdgData("kilo"), Variables: []string{"KILO_DB"},
		Private:         []Folder{{"$KILO_CONFIG_DIR"}, {"$XDG_STATE_HOME/kilo", "~/.local/state/kilo"}, {"~/.kilocode"}},
		ProjectSettings: ".kilo",
		Resume:          "kilo --session {}", Start: "kilo --prompt {}",
	},
	{
		Name: "qwen", Title: "Qwen Code", Program: "qwen",
		Settings: Folder{"$QWEN_HOME", "~/.qwen"}, Data: Folder{"$QWEN_RUNTIME_DIR", "$QWEN_HOME", "~/.qwen"},
		ProjectSettings: ".qwen", Skills: []string{"skills"},
		Resume: "qwen --resume {}", Start: "qwen --prompt-interactive {}",
	},
	{
		Name: "crush", Title: "Crush", Program: "crush",
		Settings: slices.Concat(Folder{"$CRUSH_GLOBAL_CONFIG"}, xdgConfig("crush")),
		Data: slices.Concat(
			Folder{"$CRUSH_GLOBAL_DATA", "$XDG_DATA_HOME/crush"}, localAppData("crush"), Folder{"~/.local/share/crush"}),
		Skills: []string{"skills"},
		Resume: "crush --session {}",
	},
	{
		Name: "goose", Title: "Goose", Program: "goose",
		Settings: slices.Concat(Folder{"$GOOSE_PATH_ROOT/config", "windows:$APPDATA/Block/goose/config"}, xdgConfig("goose")),
		Data:     slices.Concat(Folder{"$GOOSE_PATH_ROOT/data", "windows:$APPDATA/Block/goose/data"}, xdgData("goose")),
		Private:  []Folder{{"$XDG_STATE_HOME/goose", "~/.local/state/goose"}},
		Resume:   "goose session --resume --session-id {}", Start: "goose run --interactive --text {}",
	},
	{
		Name: "droid", Title: "Droid", Aliases: []string{"factory", "factory-droid"}, Program: "droid",
		Settings: droidHome, Data: droidHome,
		ProjectSettings: ".factory", Skills: []string{"skills"},
		Resume: "droid --resume {}", Start: "droid {}",
	},
	{
		Name: "kimi", Title: "Kimi Code", Program: "kimi",
		Settings: kimiHome, Data: kimiHome, Private: []Folder{{"$KIMI_SHARE_DIR", "~/.kimi"}},
		Resume: "kimi --session session_{}",
	},
	{
		Name: "continue", Title: "Continue", Aliases: []string{"cn"}, Program: "cn",
		Settings: continueHome, Data: continueHome,
		Resume: "cn --fork {}", Start: "cn {}",
	},
	{
		Name: "cursor", Title: "Cursor", Program: "cursor",
		Settings: Folder{"~/.cursor"}, Data: Folder{"$CURSOR_CONFIG_DIR", "~/.cursor"},
		Private:         []Folder{AppData("Cursor"), CursorChatsFolder, {"~/.cursor-server/data"}},
		ProjectSettings: ".cursor",
		Resume:          "cursor-agent --resume {}", Start: "cursor-agent {}",
	},
	{
		Name: "vscode", Title: "VS Code", Aliases: []string{"code"}, Program: "code",
		Settings: AppData("Code/User"), Data: AppData("Code/User"),
		Private:         []Folder{AppData("Code"), AppData("Code - Insiders"), AppData("VSCodium"), {"~/.vscode-server/data"}},
		ProjectSettings: ".vscode",
	},
	{
		Name: "roo", Title: "Roo Code",
		Settings: rooHome, Data: rooHome, Private: []Folder{{"~/.vscode-mock"}},
		ProjectSettings: ".roo",
	},
	{
		Name: "zed", Title: "Zed", Program: "zed",
		Settings: slices.Concat(
			Folder{"darwin:~/.config/zed", "windows:$APPDATA/Zed", "windows:~/AppData/Roaming/Zed"}, xdgConfig("zed")),
		Data:            slices.Concat(Folder{"darwin:~/Library/Application Support/Zed"}, localAppData("Zed"), xdgData("zed")),
		ProjectSettings: ".zed",
	},
	{
		Name: "aider", Title: "aider", Program: "aider",
		Private: []Folder{
			{"~/.aider"}, {"~/.aider.conf.yml"}, {"~/.aider.input.history"}, {"$AIDER_CHAT_HISTORY_FILE", "~/.aider.chat.history.md"},
		},
	},
	{
		Name: "antigravity", Title: "Antigravity", Aliases: []string{"agy"}, Program: "agy",
		Settings: Folder{"~/.gemini/config"}, Data: Folder{"~/.gemini"}, Private: []Folder{AppData("Antigravity")},
		Resume: "agy --conversation {}",
	},
	{
		Name: "kiro", Title: "Kiro", Program: "kiro-cli",
		Settings: kiroHome, Data: kiroHome,
		Private:         []Folder{AppData("Kiro"), KiroCLIFolder},
		ProjectSettings: ".kiro",
		Resume:          "kiro-cli chat --resume-id {}", Start: "kiro-cli chat {}",
	},
	{
		Name: "hermes", Title: "Hermes", Program: "hermes",
		Settings: hermesHome, Data: hermesHome,
		Resume: "hermes --resume {}",
	},
	{
		Name: "claude-desktop", Title: "Claude Desktop",
		Settings: AppData("Claude"), Data: AppData("Claude"), Private: []Folder{ClaudeStoreFolder},
	},
	{
		Name: "windsurf", Title: "Windsurf", Program: "windsurf",
		Settings: Folder{"~/.codeium/windsurf"},
		Private:  []Folder{{"~/.codeium"}, AppData("Windsurf"), DevinFolder},
	},
}
