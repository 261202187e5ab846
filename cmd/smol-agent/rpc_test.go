package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"smol/fixtures/model"
)

// An rpcClient knows the agent only by its documented lines.
type rpcClient struct {
	*desk
	in     io.WriteCloser
	out    *bufio.Reader
	unread []gjson.Result
	ids    int
	wait   func() error
}

func (d *desk) startRPC() *rpcClient {
	cmd := d.agent("--rpc")
	in, _ := cmd.StdinPipe()
	out, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		d.Fatal(err)
	}
	return &rpcClient{desk: d, in: in, out: bufio.NewReader(out), wait: cmd.Wait}
}

// next returns the first line of a type that has not been returned yet.
func (c *rpcClient) next(kind string) gjson.Result {
	c.Helper()
	for i := 0; ; i++ {
		if i == len(c.unread) {
			line, err := c.out.ReadString('\n')
			if err != nil {
				c.Fatalf("no %s came after %v: %v", kind, c.unread, err)
			}
			c.unread = append(c.unread, gjson.Parse(line))
		}
		if line := c.unread[i]; line.Get("type").Str == kind {
			c.unread = append(c.unread[:i], c.unread[i+1:]...)
			return line
		}
	}
}

func (c *rpcClient) request(r object) gjson.Result {
	c.Helper()
	c.ids++
	r["id"] = c.ids
	line, _ := json.Marshal(r)
	fmt.Fprintf(c.in, "%s\n", line)
	response := c.next("response")
	if response.Get("id").Int() != int64(c.ids) || response.Get("error").Exists() {
		c.Fatalf("%s got %s", line, response.Raw)
	}
	return response.Get("data")
}

func TestAnRPCClientPromptsSteersApprovesForksAndResumes(t *testing.T) {
	outside := model.Use("bash", object{"command": "echo approved > ~/log", "unsandboxed": true})
	d := newDesk(t, func(q model.Request) model.Reply {
		if strings.HasPrefix(q.Last().Text, "Install") {
			return outside
		}
		return model.Say("Heard " + q.Last().Text)
	})
	c := d.startRPC()
	c.request(object{"type": "prompt", "text": "Install it."})
	approval := c.next("approval").Get("approval")
	d.holds(approval.Get("command").Str, "echo approved")
	c.request(object{"type": "steer", "text": "Be brief."})
	c.request(object{"type": "answer", "approval": approval.Get("id").Str, "decision": "once"})
	d.holds(c.next("text").Raw+d.get("log"), "Heard Be brief.", "approved")
	c.next("done")
	first := c.request(object{"type": "state"}).Get("session").Str

	choices := c.request(object{"type": "command", "text": "/fork"}).Get("ask.choices")
	d.holds(c.request(object{"type": "command", "text": choices.Get("1.input").Str}).Get("draft").Str, "Be brief.")
	c.request(object{"type": "prompt", "text": "Be thorough."})
	c.next("done")
	if sessions := c.request(object{"type": "sessions"}).Array(); len(sessions) != 2 || sessions[0].Get("id").Str == first {
		t.Errorf("sessions: %v", sessions)
	}

	c.request(object{"type": "command", "text": "/resume " + first})
	c.request(object{"type": "prompt", "text": "Install more."})
	c.next("approval")
	c.request(object{"type": "abort"})
	d.holds(c.next("done").Raw, "interrupted")
	if sent := d.model.Requests()[3].Text(); !strings.Contains(sent, "Be brief.") || strings.Contains(sent, "thorough") {
		t.Errorf("the resumed session sent:\n%s", sent)
	}

	// A bad line costs one error. At the end of input the work finishes, and nobody is left to approve.
	fmt.Fprint(c.in, "{oops\n{\"type\":\"state\"} {\"type\":\"abort\"}\n\n{\"type\":\"prompt\",\"text\":\"Install again.\"}\r\n")
	c.in.Close()
	d.holds(c.next("response").Get("error").Str, "invalid character")
	d.holds(c.next("response").Get("error").Str, "one request")
	if done := c.next("done"); done.Get("error").Exists() || c.wait() != nil {
		t.Errorf("it ended with %s", done.Raw)
	}
	d.holds(d.model.Requests()[5].Last().Text, "nobody is there")
}
