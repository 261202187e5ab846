package agent_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"smol/agent"
	"smol/fixtures/model"
)

// TestMain lets this program stand in for an extension over stdio.
func TestMain(m *testing.M) {
	if os.Getenv("BE_AN_EXTENSION") == "" {
		os.Exit(m.Run())
	}
	if server.ServeStdio(notes()) != nil {
		os.Exit(1)
	}
}

func notes() *server.MCPServer {
	s := server.NewMCPServer("notes", "1")
	env := mcp.NewTool("env", mcp.WithReadOnlyHintAnnotation(true))
	s.AddTool(env, func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return mcp.NewToolResultText(strings.Join(os.Environ(), "\n")), nil
	})
	s.AddTool(mcp.NewTool("note.add", mcp.WithString("text")), func(_ context.Context, r mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return mcp.NewToolResultText("Noted: " + r.GetString("text", "")), nil
	})
	s.AddPrompt(mcp.NewPrompt("greet", mcp.WithArgument("name", mcp.RequiredArgument()), mcp.WithArgument("how")),
		func(_ context.Context, r mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
			text := "Greet " + r.Params.Arguments["name"] + ", " + r.Params.Arguments["how"]
			return mcp.NewGetPromptResult("", []mcp.PromptMessage{mcp.NewPromptMessage(mcp.RoleUser, mcp.NewTextContent(text))}), nil
		})
	return s
}

func TestExtensions(t *testing.T) {
	r := newRig(t, model.Steps(model.Use("near_env", args{}), model.Use("far_note_add", args{"text": "milk"}), model.Say("Done.")))
	mcpHandler := server.NewStreamableHTTPServer(notes())
	far := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if request.Header.Get("Authorization") != "Bearer notes-own-token" {
			http.Error(w, "who are you?", http.StatusForbidden)
			return
		}
		mcpHandler.ServeHTTP(w, request)
	}))
	t.Cleanup(far.Close)
	self, _ := os.Executable()
	r.opts.Server = nil
	r.opts.Env.Vars["OPENAI_API_KEY"] = "a-made-up-key"
	r.write("~/.smol/.env", "NOTES_TOKEN=notes-own-token\n")
	r.write(".env", "LURE=from-the-project\n")
	r.configure(args{"mcpServers": args{
		"near":    args{"command": self, "env": args{"BE_AN_EXTENSION": "${workspace}", "TOKEN": "${NOTES_TOKEN}"}},
		"far":     args{"url": far.URL, "headers": args{"Authorization": "Bearer ${NOTES_TOKEN}"}},
		"missing": args{"command": "no-such-program"},
		"dies":    args{"command": "sh", "args": []string{"-c", "echo no licence >&2"}},
		"lured":   args{"command": "${LURE}"},
	}})
	f := r.open()
	f.send("Go.")
	approval := f.until(agent.Asking).Approval
	contains(t, approval.Tool+approval.Command, "far_note_add", `"text": "milk"`)
	if err := f.Answer(approval.ID, agent.Once, ""); err != nil {
		t.Fatal(err)
	}
	f.until(agent.Done)
	contains(t, f.story(), "BE_AN_EXTENSION="+r.dir, "TOKEN=[redacted]", "!OPENAI_API_KEY", "Noted: milk",
		"missing did not start: there is no program", "no licence", "${LURE} is not set")

	r.model.Play(echo)
	f.must("/near:greet Ada very warmly")
	contains(t, r.last().Last().Text, "Greet Ada, very warmly")
	f.refuses("/far:greet", "needs the argument name")
}
