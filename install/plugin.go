package install

import (
	"bytes"
	"embed"
	"strings"

	"smol/internal/configedit"
)

//go:embed plugins
var plugins embed.FS

// A pluginFormat describes a script of the host's own kind, which turns the host's events into calls of the hook.
type pluginFormat struct {
	file   string // in the host's folder of settings
	source string // in plugins/

	// replacesSnapshot is true if the script can take the snapshot out of the server's instructions. Those
	// then carry one too, and the model gets its memory even when the host does not load the script.
	replacesSnapshot bool
	bringsWorkflow   bool
}

func (t target) pluginPart() part {
	shared, _ := plugins.ReadFile("plugins/ask.js") // both are embedded
	own, _ := plugins.ReadFile("plugins/" + t.host.plugin.source)
	head := strings.Replace(string(shared), `["smol"]`, configedit.JSON(t.hookArgv()), 1)
	p := t.stampedFile(t.host.plugin.file, "// "+blankStamp+"\n"+head+"\n"+string(own))
	p.id = sessionHook
	p.isIn = func(data []byte) bool { return bytes.Contains(data, []byte("--hook")) } // the user may have cut the stamp
	return p
}
