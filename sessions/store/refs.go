package store

import (
	"math"
	"slices"
	"strings"

	"smol/internal/sqlite"
	"smol/sessions/transcript"
)

// A Link is a message's reference, found without opening a chunk. The message's own Refs have the text
// that an edit added and removed.
//
// Links come in the order of transcripts and messages. They may lie in a session that is hidden, or in a
// copy of a transcript that its session does not list.
type Link struct {
	Transcript int64
	Number     int // of the message
	Time       int64
	Kind       transcript.RefKind
	Value      string
	Origin     string // the old path of a file that was moved
	// Output is the number of the call's output. It is 0 if the call printed nothing or never ended.
	Output int
	Failed bool
}

// Edits returns the calls that wrote, moved or deleted a file whose path ends so, in whole elements:
// "cart.go" or "shop/cart.go". Letter case and the direction of slashes do not count. A path that was
// recorded as relative is also found by a longer ending.
func (s *Snapshot) Edits(ending string) ([]Link, error) { return s.EditsAfter(ending, math.MinInt64) }

// EditsAfter is Edits for the calls after a time.
func (s *Snapshot) EditsAfter(ending string, time int64) ([]Link, error) {
	links, err := s.links(`name = ? AND time > ?`, fileName(ending), time)
	ending = "/" + strings.TrimPrefix(foldPath(ending), "/")
	return slices.DeleteFunc(links, func(l Link) bool {
		path := strings.TrimPrefix(foldPath(l.Value), "./")
		return !strings.HasSuffix("/"+path, ending) && !strings.HasSuffix(ending, "/"+path)
	}), err
}

// Commits returns the outputs of the commands that made a commit. Of hash and the recorded one, either
// may be the shorter, down to MinHash digits.
func (s *Snapshot) Commits(hash string) ([]Link, error) {
	links, err := s.links(`name = ?`, hashName(hash))
	return slices.DeleteFunc(links, func(l Link) bool {
		shared := min(len(hash), len(l.Value))
		return !strings.EqualFold(hash[:shared], l.Value[:shared])
	}), err
}

// Commands returns the shell commands of a transcript.
func (s *Snapshot) Commands(t *Transcript) ([]Link, error) {
	return s.links(`message BETWEEN ? AND ? AND kind = ?`, chunkKey(t.Number, 1), chunkKey(t.Number, MaxMessages), int(transcript.Command))
}

// FileLinks returns the calls of a transcript that wrote, moved or deleted a file.
func (s *Snapshot) FileLinks(t *Transcript) ([]Link, error) {
	first, last := chunkKey(t.Number, 1), chunkKey(t.Number, MaxMessages)
	return s.links(`message BETWEEN ? AND ? AND kind <= ?`, first, last, int(transcript.FileDeleted))
}

// LinksOf returns the references of the message that has a number, or a part with that number.
func (s *Snapshot) LinksOf(t *Transcript, number int) ([]Link, error) {
	outline, err := s.Outline(t)
	if err != nil || number > len(outline) {
		return nil, err
	}
	for number > 1 && outline[number-1].Continued() {
		number--
	}
	return s.links(`message = ?`, chunkKey(t.Number, number))
}

// Links returns all the references of a transcript.
func (s *Snapshot) Links(t *Transcript) ([]Link, error) {
	return s.links(`message BETWEEN ? AND ?`, chunkKey(t.Number, 1), chunkKey(t.Number, MaxMessages))
}

// LinksAt returns the references of one message.
func (s *Snapshot) LinksAt(t *Transcript, number int) ([]Link, error) {
	return s.links(`message = ?`, chunkKey(t.Number, number))
}

func (s *Snapshot) links(condition string, args ...any) (links []Link, err error) {
	var l Link
	var key int64
	var kind int64 // database/sql scans into a named type by way of a string, which is slow.
	query := `SELECT message, kind, value, origin, time, output, failed FROM refs WHERE ` + condition + ` ORDER BY message, position`
	err = sqlite.EachRow(s.tx, query, args, []any{&key, &kind, &l.Value, &l.Origin, &l.Time, &l.Output, &l.Failed}, func() {
		l.Transcript, l.Number = key>>numberBits, int(key&(1<<numberBits-1))
		l.Kind = transcript.RefKind(kind)
		links = append(links, l)
	})
	return links, err
}
