package tools

import (
	"fmt"
	"slices"
	"strings"

	"smol/internal/config"
	"smol/internal/notice"
	"smol/internal/text"
	"smol/sessions"
	"smol/sessions/transcript"
)

const (
	// turnsBudget is the room for all prompts and endings but the last turn's. An ending gets a
	// share of it, of at most longestEnding, and a prompt gets two. Neither is cut to less than shortestCut,
	// which says too little; so a page of many turns goes over the budget.
	turnsBudget   = 2300
	longestEnding = 300
	shortestCut   = 100
	// lastTurnLength is the most characters of the last prompt, and of its ending: they say where the work stands.
	lastTurnLength = 900
	// listedItems is how many files, commits, tasks or subagents a digest names.
	listedItems = 10
)

// WordDigest words a session's outline for a model. offset is that of the digest's first turn.
func WordDigest(env config.Env, d sessions.Digest, offset int) string {
	return wordDigest(env, d, offset, 1)
}

// wordDigest is WordDigest with scale times the room for prompts and endings.
func wordDigest(env config.Env, d sessions.Digest, offset, scale int) string {
	if len(d.Turns) == 0 && offset > 0 {
		return wordPastTheEnd(offset, d.TotalTurns)
	}
	var reply strings.Builder
	fmt.Fprintf(&reply, "%s\n%s%s\n", notice.Past, wordGaps(d.Gaps), sessionLine(env, d.Session))
	if d.Branch != "" {
		fmt.Fprintf(&reply, "Branch %s.\n", text.Clip(text.OneLine(d.Branch), 80))
	}
	wordTurns(&reply, d, scale)

	var files, commits, subagents []string
	for _, file := range d.Files {
		files = append(files, env.Tilde(file.Path))
	}
	for _, commit := range slices.Backward(d.Commits) {
		commits = append(commits, strings.TrimSpace(commit.Hash+" "+commit.Subject))
	}
	for _, sub := range d.Subagents {
		subagents = append(subagents, fmt.Sprintf("%s from #%d: %s", sub.Label(), sub.First, text.Clip(sub.Task, 50)))
	}
	wordItems(&reply, "Edited: ", files)
	wordItems(&reply, "Commits, the latest first: ", commits)
	wordItems(&reply, "Pull requests: ", d.PullRequests)
	wordItems(&reply, "", subagents)
	wordItems(&reply, "Unfinished: ", d.OpenEnds())

	if shown := len(d.Turns); shown < d.TotalTurns {
		reply.WriteString(wordPage("Turns", offset, shown, fmt.Sprint(d.TotalTurns), offset+shown < d.TotalTurns) + " ")
	}
	fmt.Fprintf(&reply, "To read on, pass a #number up to %d as around_message_id.", d.LastID)
	return text.ForModel(reply.String())
}

func wordTurns(reply *strings.Builder, d sessions.Digest, scale int) {
	var lengths []int
	for _, turn := range d.Turns {
		if turn != d.LastTurn {
			halfPrompt := text.Len(turn.Prompt.Text) / 2
			lengths = append(lengths, halfPrompt, halfPrompt, text.Len(turn.Ending.Text))
		}
	}
	share := min(fairShare(lengths, scale*turnsBudget), scale*longestEnding)
	last := scale * lastTurnLength
	for _, turn := range d.Turns {
		if turn == d.LastTurn {
			wordTurn(reply, turn, last, last)
		} else {
			wordTurn(reply, turn, max(2*share+1, shortestCut), max(share, shortestCut))
		}
	}
	if !slices.Contains(d.Turns, d.LastTurn) {
		reply.WriteString("The last turn:\n")
		wordTurn(reply, d.LastTurn, last, last)
	}
}

func wordTurn(reply *strings.Builder, turn sessions.Turn, promptLength, endingLength int) {
	if turn.Prompt.ID != 0 {
		fmt.Fprintf(reply, "#%d user: %s\n", turn.Prompt.ID, text.Clip(turn.Prompt.Text, promptLength))
	}
	switch ending := turn.Ending; {
	case ending.ID == 0:
	case ending.Kind == transcript.Answer:
		fmt.Fprintf(reply, " → #%d %s\n", ending.ID, text.Clip(ending.Text, endingLength))
	default:
		fmt.Fprintf(reply, " → stopped at #%d %s: %s\n", ending.ID, ending.Label(), text.Clip(ending.Text, min(endingLength, 100)))
	}
}

func wordItems(reply *strings.Builder, heading string, items []string) {
	if len(items) == 0 {
		return
	}
	var shown []string
	for _, item := range items[:min(len(items), listedItems)] {
		shown = append(shown, text.Clip(text.OneLine(item), 110))
	}
	if rest := len(items) - len(shown); rest > 0 {
		shown = append(shown, fmt.Sprintf("and %d more", rest))
	}
	reply.WriteString(heading + strings.Join(shown, "; ") + "\n")
}
