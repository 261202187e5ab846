package command

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"smol/agent/history"
	"smol/internal/markdown"
	"smol/internal/text"
)

// jobs lists the background jobs, shows one's latest output, or stops one.
func (s *Set) jobs(_ context.Context, args string) (Reply, error) {
	if args == "" {
		return s.chooseJob()
	}
	number, stop := strings.CutPrefix(args, "stop ")
	id, err := strconv.Atoi(strings.TrimSpace(number))
	if err != nil {
		return Reply{}, errors.New("give a job's number, as in /jobs 1 or /jobs stop 1")
	}
	job, err := s.Workspace.Job(id)
	if err != nil {
		return Reply{}, err
	}
	if stop {
		job.Stop()
		s.Printer.Noticef("Job %d is stopped.", id)
		return Reply{}, nil
	}
	output := strings.TrimRight(s.Keys.Mask(text.Printable(job.Tail())), "\n")
	s.Printer.Outputf("Job %d, %s:\n\n%s", id, markdown.CodeSpan(history.Brief(job.Line)), markdown.CodeBlock("", output))
	return Reply{}, nil
}

func (s *Set) chooseJob() (Reply, error) {
	ask := &Ask{Title: "Background jobs"}
	for _, job := range s.Workspace.Jobs() {
		line := history.Brief(job.Line)
		show := Choice{Label: fmt.Sprint("Show ", job.ID), Detail: line, Input: fmt.Sprint("/jobs ", job.ID)}
		stop := Choice{Label: fmt.Sprint("Stop ", job.ID), Detail: line, Input: fmt.Sprint("/jobs stop ", job.ID)}
		if job.Running() {
			ask.Choices = append(ask.Choices, show, stop)
		} else {
			show.Detail = "ended: " + line
			ask.Choices = append(ask.Choices, show)
		}
	}
	if len(ask.Choices) == 0 {
		return Reply{}, errors.New("the agent has started no background job")
	}
	return Reply{Ask: ask}, nil
}
