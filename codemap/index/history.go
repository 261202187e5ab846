package index

import (
	"context"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"smol/internal/project"
	"smol/internal/secrets"
	"smol/internal/words"
)

const (
	historyDepth = 2000
	// maxCommitFiles is the most files that a commit can touch and still say something about each.
	maxCommitFiles = 20
	// halfWeightAge is how many commits back a change counts half as much as the latest.
	halfWeightAge = 200
	// historyLife is how long a reading of the log serves. It only orders files, so it need not be fresh.
	historyLife = time.Hour
	// historyWait bounds git log, which is slow in the largest repositories.
	historyWait = 3 * time.Second
)

// A History is what a repository's recent commits say about its files.
type History struct {
	read     time.Time
	churn    map[string]float64
	subjects map[Key][][]string // for a word, the files of each commit whose subject has it
}

// Churn says how often a file changes, recent commits counting most.
func (h *History) Churn(file string) float64 { return h.churn[file] }

// Subjects counts the commits whose subject has a word.
func (h *History) Subjects(word Key) int { return len(h.subjects[word]) }

// CommitsAbout counts, for each file, the commits whose subject has a word. A commit of several files counts less.
func (h *History) CommitsAbout(word Key) map[string]float64 {
	commits := map[string]float64{}
	for _, files := range h.subjects[word] {
		for _, file := range files {
			commits[file] += 1 / math.Sqrt(float64(len(files)))
		}
	}
	return commits
}

// loadHistory returns the history from memory, from the cache or from git, whichever is the first to be fresh.
func (x *Index) loadHistory(ctx context.Context, known secrets.Redactor) *History {
	fresh := func(read time.Time) bool { return x.env.Now().Sub(read).Abs() < historyLife }
	if x.history != nil && fresh(x.history.read) {
		return x.history
	}
	if cached := x.openCache("history"); len(cached) > 0 {
		read := time.Unix(cached.number(), 0)
		if fresh(read) {
			x.history = parseLog(read, string(cached.bytes()))
			return x.history
		}
	}

	bounded, cancel := context.WithTimeout(ctx, historyWait)
	defer cancel()
	output, _ := project.Git(bounded, x.env, x.root, "log", "-z", "--max-count="+strconv.Itoa(historyDepth),
		"--no-merges", "--no-renames", "--no-ext-diff", "--no-color", "--relative", "--name-only", "--format=%x01%s")
	if ctx.Err() != nil {
		return &History{}
	}
	// The cache has a copy of the subjects, and people do paste keys into them.
	log := known.Redact(string(output))
	now := x.env.Now()
	cached := record{}.withNumbers(now.Unix()).withStrings(log)
	x.writeCache("history", slices.Values([]record{cached}))
	x.history = parseLog(now, log)
	return x.history
}

func parseLog(read time.Time, log string) *History {
	history := &History{read: read, churn: map[string]float64{}, subjects: map[Key][][]string{}}
	for age, commit := range strings.Split(log, "\x01") {
		subject, names, _ := strings.Cut(commit, "\x00")
		files := strings.FieldsFunc(strings.TrimPrefix(names, "\n"), func(r rune) bool { return r == 0 })
		if len(files) == 0 || len(files) > maxCommitFiles {
			continue
		}
		for _, file := range files {
			history.churn[file] += 1 / (1 + float64(age)/halfWeightAge) / math.Sqrt(float64(len(files)))
		}
		for _, term := range words.Terms(subject) {
			key := KeyOf(term)
			history.subjects[key] = append(history.subjects[key], files)
		}
	}
	return history
}
