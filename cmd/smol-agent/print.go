package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"
	"time"

	"golang.org/x/term"

	"smol/agent"
	"smol/internal/text"
	"smol/internal/textfile"
)

// maxInput is more than the agent takes, so that it is the one to say so.
const maxInput = 16 << 20

// exitCode is the failure of a !command, which has printed its own reason.
type exitCode int

func (code exitCode) Error() string { return fmt.Sprint("exit code ", int(code)) }

// runPrint sends one input and waits for the work to end. The answer goes to stdout, and the rest to stderr.
func runPrint(ctx context.Context, opts agent.Options, prompt string, asJSON bool) error {
	piped, err := readPiped(ctx)
	if err != nil {
		return err
	}
	if strings.TrimSpace(prompt+piped) == "" {
		return errors.New(`give a prompt, as in smol-agent -p "fix the failing test", or pipe one in`)
	}
	opts.Unattended = true
	s, err := agent.Open(ctx, opts)
	if err != nil {
		return err
	}
	out := &printer{json: asJSON, progress: term.IsTerminal(int(os.Stderr.Fd()))}
	events := s.Watch(context.WithoutCancel(ctx))
	out.opening(<-events)
	printed := make(chan struct{})
	go func() {
		defer close(printed)
		for batch := range events {
			for _, event := range batch {
				out.event(event)
			}
		}
	}()

	var reply agent.Reply
	if prompt == "" || prompt[0] == '!' && piped != "" {
		err = s.Prompt(prompt+"\n\n"+piped, "") // piped text is nobody's command
	} else {
		reply, err = s.Send(ctx, prompt+"\n\n"+piped, "")
	}
	if err == nil {
		defer context.AfterFunc(ctx, func() { s.Abort() })()
		err = s.Wait(context.WithoutCancel(ctx))
	}
	err = errors.Join(err, s.Close())
	<-printed
	out.closing(reply)
	if err == nil && out.exitCode != 0 {
		return exitCode(out.exitCode)
	}
	return err
}

func readPiped(ctx context.Context) (string, error) {
	if term.IsTerminal(int(os.Stdin.Fd())) {
		return "", nil
	}
	var data []byte
	read := make(chan error, 1)
	go func() {
		var err error
		data, err = io.ReadAll(io.LimitReader(os.Stdin, maxInput))
		read <- err
	}()
	slow := time.After(time.Second)
	for {
		select {
		case err := <-read:
			return textfile.Decode(data), err
		case <-slow:
			say(os.Stderr, "Waiting for the end of stdin. If there is nothing to pipe in, add </dev/null.")
		case <-ctx.Done():
			return "", agent.ErrInterrupted
		}
	}
}

type printer struct {
	json, progress, replaying bool
	reply                     strings.Builder
	answer                    string
	exitCode                  int    // of a !command
	lastLine                  string // of the running command, as last shown
}

// opening shows what came up at the start, but not a resumed conversation.
func (p *printer) opening(events []agent.Event) {
	for _, e := range events {
		if e.Type == agent.Warning || e.Type == agent.Changed {
			p.event(e)
		}
	}
}

func (p *printer) event(e agent.Event) {
	// The old conversation between a Reset and the next state is no answer.
	p.replaying = e.Type == agent.Reset || p.replaying && e.Type != agent.Changed
	if e.Type == agent.ToolEnd && !p.replaying {
		p.exitCode = e.Tool.ExitCode
	}
	switch {
	case p.json:
		emit(e)
	case p.replaying:
	case e.Type == agent.Notice, e.Type == agent.Warning:
		say(os.Stderr, e.Text)
	case e.Type == agent.ToolStart && p.progress:
		say(os.Stderr, "· "+e.Tool.Name+" "+e.Tool.Title)
	case e.Type == agent.ToolOutput && p.progress:
		p.showLastLine(e.Tool.Output)
	case e.Task != "":
	case e.Type == agent.Text:
		p.reply.WriteString(e.Text)
	case e.Type == agent.ReplyEnd:
		p.answer = p.reply.String()
		fallthrough
	case e.Type == agent.Discard:
		p.reply.Reset()
	case e.Type == agent.Done:
		say(os.Stdout, p.answer)
	case e.Type == agent.Output:
		p.answer = ""
		say(os.Stdout, e.Text)
	case e.Type == agent.ToolEnd && e.Tool.ByUser:
		p.answer = e.Tool.Output
	}
}

// showLastLine shows that a command is getting on.
func (p *printer) showLastLine(output string) {
	if line := output[strings.LastIndexByte(output, '\n')+1:]; line != p.lastLine {
		p.lastLine = line
		say(os.Stderr, "  "+line)
	}
}

// closing shows a command's question, each choice with the input that picks it.
func (p *printer) closing(reply agent.Reply) {
	switch ask := reply.Ask; {
	case p.json && reply != agent.Reply{}:
		emit(map[string]any{"type": "response", "data": reply})
	case ask == nil:
		say(os.Stdout, reply.Draft)
	case ask.Secret != "":
		say(os.Stdout, fmt.Sprintf("%s: pipe it into smol-agent -p %q", ask.Title, ask.Secret))
	default:
		say(os.Stdout, strings.TrimSpace(ask.Title+"\n"+ask.Text))
		table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
		for _, c := range ask.Choices {
			if c.Input != "" {
				say(table, choiceRow(c))
			}
		}
		_ = table.Flush()
	}
}

func choiceRow(c agent.Choice) string {
	mark := ""
	if c.Current {
		mark = "*"
	}
	if strings.HasSuffix(c.Input, " "+c.Label) {
		c.Label = "" // The input already says it.
	}
	return fmt.Sprintf("%s\t%s\t%s", mark, c.Input, strings.TrimSpace(c.Tree+c.Label+"  "+c.Detail))
}

func say(w io.Writer, line string) {
	if line != "" {
		fmt.Fprintln(w, text.Printable(strings.TrimRight(line, "\n")))
	}
}

func emit(v any) { _ = json.NewEncoder(os.Stdout).Encode(v) } // a closed pipe ends the process
