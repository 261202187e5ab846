package index

import (
	"context"
	"math"
	"strconv"
	"strings"
	"time"

	"smol/internal/project"
	"smol/internal/secrets"
	"smol/internal/words"
)

const (
	historyDepth = 2000
	// sweep is the most files that a commit can touch and still say something about each.
	sweep = 20
	// historyLife is how long a reading of the log serves. It only orders files, so it need not be fresh.
	historyLife = time.Hour
	// historyWait bounds git log, which is slow in the largest repositories.
	historyWait = 3 * time.Second
)

// history is what a repository's recent commits say about its files.
type history struct {
	read     time.Time
	churn    map[string]float64     // how often a file changes, recent commits counting most
	subjects map[posting][][]string // for a word, the files of each commit whose subject has it
}

// recall brings m.history up to date. Without a repository the history is empty.
func (m *Map) recall(ctx context.Context) {
	fresh := func(read time.Time) bool { return m.env.Now().Sub(read).Abs() < historyLife }
	if m.history != nil && fresh(m.history.read) {
		return
	}
	if r := m.openCache("history"); len(r) > 0 {
		if read := time.Unix(r.number(), 0); fresh(read) {
			m.history = parseLog(read, string(r.bytes()))
			return
		}
	}
	bounded, cancel := context.WithTimeout(ctx, historyWait)
	defer cancel()
	log, _ := project.Git(bounded, m.env, m.root, "log", "-z", "--max-count="+strconv.Itoa(historyDepth),
		"--no-merges", "--no-renames", "--no-ext-diff", "--no-color", "--relative", "--name-only", "--format=%x01%s")
	if ctx.Err() != nil {
		m.history = &history{}
		return
	}
	// The cache has a copy of the subjects, and people do paste keys into them.
	subjects := secrets.Redact(string(log))
	m.history = parseLog(m.env.Now(), subjects)
	m.writeCache("history", appendBytes(record{}.numbers(m.history.read.Unix()), subjects))
}

func parseLog(read time.Time, log string) *history {
	h := &history{read: read, churn: map[string]float64{}, subjects: map[posting][][]string{}}
	for age, commit := range strings.Split(log, "\x01") {
		subject, names, _ := strings.Cut(commit, "\x00")
		files := strings.FieldsFunc(strings.TrimPrefix(names, "\n"), func(r rune) bool { return r == 0 })
		if len(files) == 0 || len(files) > sweep {
			continue
		}
		for _, file := range files {
			h.churn[file] += 1 / (1 + float64(age)/200) / math.Sqrt(float64(len(files)))
		}
		for _, term := range words.Terms(subject) {
			h.subjects[keyOf(term)] = append(h.subjects[keyOf(term)], files)
		}
	}
	return h
}

// commitsAbout counts, for each file, the commits whose subject has a word. A commit of several files counts less.
func (h *history) commitsAbout(word posting) map[string]float64 {
	commits := map[string]float64{}
	for _, files := range h.subjects[word] {
		for _, file := range files {
			commits[file] += 1 / math.Sqrt(float64(len(files)))
		}
	}
	return commits
}
