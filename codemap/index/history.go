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
	read    time.Time
	churn   map[string]float64
	commits []commit
}

type commit struct {
	subject []Key
	files   []string
}

// Churn says how often a file changes, recent commits counting most.
func (h *History) Churn(file string) float64 { return h.churn[file] }

// CommitsAbout counts the commits whose subject has a word, in all and for each file.
// For a file, a commit of several files counts less.
func (h *History) CommitsAbout(word Key) (total int, byFile map[string]float64) {
	byFile = map[string]float64{}
	for _, c := range h.commits {
		if !slices.Contains(c.subject, word) {
			continue
		}
		total++
		for _, file := range c.files {
			byFile[file] += 1 / math.Sqrt(float64(len(c.files)))
		}
	}
	return total, byFile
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
			x.history = decodeCommits(read, cached)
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
	commits := encodeCommits(known.Redact(string(output))) // People do paste keys into subjects.
	now := x.env.Now()
	x.writeCache("history", slices.Values([]record{record{}.withNumbers(now.Unix()), commits}))
	x.history = decodeCommits(now, commits)
	return x.history
}

// encodeCommits keeps each commit's age, its files and the keys of its subject. Stemming the
// subjects again would take longer than all the rest of a search from the command line.
func encodeCommits(log string) (r record) {
	for age, entry := range strings.Split(log, "\x01") {
		subject, names, _ := strings.Cut(entry, "\x00")
		names = strings.Trim(strings.TrimPrefix(names, "\n"), "\x00")
		if names == "" || strings.Count(names, "\x00") >= maxCommitFiles {
			continue
		}
		terms := words.Terms(subject)
		r = r.withStrings(names).withNumbers(int64(age), int64(len(terms)))
		for _, term := range terms {
			r = r.withNumbers(int64(KeyOf(term)))
		}
	}
	return r
}

func decodeCommits(read time.Time, r record) *History {
	history := &History{read: read, churn: map[string]float64{}}
	for len(r) > 0 {
		files := strings.Split(string(r.bytes()), "\x00")
		age := r.number()
		subject := make([]Key, r.number())
		for i := range subject {
			subject[i] = Key(r.number())
		}
		history.commits = append(history.commits, commit{subject, files})
		for _, file := range files {
			history.churn[file] += 1 / (1 + float64(age)/halfWeightAge) / math.Sqrt(float64(len(files)))
		}
	}
	return history
}
