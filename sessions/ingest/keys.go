package ingest

import (
	"context"
	"slices"
	"strings"
	"sync"

	"smol/internal/config"
	"smol/internal/keys"
	"smol/internal/secrets"
	"smol/sessions/store"
	"smol/sessions/transcript"
)

// knownKeys are the user's keys as one run sees them. Any goroutine may ask.
type knownKeys struct {
	env       config.Env
	own       secrets.Redactor
	byProject sync.Map
}

// of returns the keys in the .env files of a session's folder, since a server in any folder may be the one that reads it.
func (k *knownKeys) of(folder string) []string {
	if known, ok := k.byProject.Load(folder); ok {
		return known.([]string)
	}
	known := keys.OfProject(k.env, folder)
	k.byProject.Store(folder, known)
	return known
}

func (b *builder) useKeysOf(folder string) {
	if folder != b.folder {
		b.folder = folder
		b.cleaner.redactor = b.cleaner.redactor.With(b.run.keys.of(folder)...)
	}
}

// clean cleans a message of the source. A read from the beginning also hides
// what was hidden before, since the user may have replaced that key by now.
func (b *builder) clean(m transcript.Message) transcript.Message {
	b.useKeysOf(b.cursor.Project)
	m = b.cleaner.message(m)
	for b.from == 1 {
		found := b.pastMarks().recover(m)
		if len(found) == 0 {
			break
		}
		more := b.cleaner.redactor.With(found...)
		if len(more) == len(b.cleaner.redactor) {
			break
		}
		b.cleaner.redactor = more
		m = b.cleaner.message(m)
	}
	return m
}

// pastMarks are the places from which secrets were taken out of the archive's copies of a transcript.
// They are kept by time, in steps of sameMoment. Each step also has the messages of its two neighbours.
type pastMarks map[int64]*secrets.Traces

// loadMarks reads those of the job's own copy, and of any that the transcript left under another name.
func (b *builder) loadMarks(ctx context.Context) pastMarks {
	copies := b.run.plan.copies()[idOf(b.describe())]
	if old := b.job.old; old != nil && !slices.Contains(copies, old) {
		copies = append(slices.Clone(copies), old)
	}
	eachText := func(visit func(text string, time int64, rules int)) {
		for _, t := range copies {
			// A damaged copy gives what it can. Whoever needs all of it reports the damage.
			_ = b.run.writer.EachMessage(ctx, t, func(m store.Message) {
				for _, text := range textsOf(m.Message) {
					visit(text, m.Time, t.SecretsVersion)
				}
			})
		}
	}
	marks := pastMarks{}
	eachText(func(text string, time int64, _ int) {
		if strings.Contains(text, secrets.Mark) {
			for _, step := range []int64{-1, 0, 1} {
				marks[time/sameMoment+step] = &secrets.Traces{}
			}
		}
	})
	if len(marks) == 0 {
		return nil
	}
	eachText(func(text string, time int64, rules int) {
		for _, step := range []int64{-1, 0, 1} {
			if traces := marks[time/sameMoment+step]; traces != nil {
				traces.Add(text, rules)
			}
		}
	})
	return marks
}

// recover returns the keys that a cleaned message still has where the archive has none.
func (marks pastMarks) recover(m transcript.Message) (found []string) {
	if traces := marks[m.Time/sameMoment]; traces != nil {
		for _, text := range textsOf(m) {
			found = append(found, traces.Recover(text)...)
		}
	}
	return found
}

func textsOf(m transcript.Message) []string {
	texts := []string{m.Text}
	for _, ref := range m.Refs {
		texts = append(texts, ref.Value, ref.Added, ref.Removed)
	}
	return texts
}

// A transcriptID is what the copies of one transcript share.
type transcriptID struct{ host, id, parent string }

func idOf(t *store.Transcript) transcriptID { return transcriptID{t.Host, t.ID, t.Parent} }

func transcriptsByID(catalog *store.Catalog) map[transcriptID][]*store.Transcript {
	byID := map[transcriptID][]*store.Transcript{}
	for _, t := range catalog.Transcripts {
		byID[idOf(t)] = append(byID[idOf(t)], t)
	}
	return byID
}
