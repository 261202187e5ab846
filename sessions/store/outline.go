package store

import (
	"database/sql"
	"errors"

	"smol/sessions/transcript"
)

// An Outline is the shape of a transcript's messages. Message number n is at n-1.
type Outline []Shape

// A Shape is what is known of a message without opening its chunk.
type Shape byte

// Kind is the message's kind.
func (s Shape) Kind() transcript.Kind { return transcript.Kind(s & kindMask) }

// Failed reports whether it is the output of a call that failed.
func (s Shape) Failed() bool { return s&failedFlag != 0 }

// Continued reports whether it goes on from the message before.
func (s Shape) Continued() bool { return s&continuedFlag != 0 }

// HasRefs reports whether it has references.
func (s Shape) HasRefs() bool { return s&refsFlag != 0 }

// Outline returns the shapes of all of a transcript's messages. It opens no chunk, unless the
// transcript is still to be indexed.
func (s *Snapshot) Outline(t *Transcript) (outline Outline, err error) {
	if !t.Unindexed {
		return loadOutline(s.tx, t)
	}
	for number := 1; number <= t.Messages; number++ {
		m, err := s.Message(t, number)
		if err != nil {
			return nil, err
		}
		outline = append(outline, m.shape())
	}
	return outline, nil
}

func loadOutline(db querier, t *Transcript) (Outline, error) {
	var shapes []byte
	err := db.QueryRow(`SELECT shapes FROM outlines WHERE transcript = ?`, t.Number).Scan(&shapes)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return nil, err
	}
	if len(shapes) != t.Messages {
		return nil, ErrDamaged
	}
	return convertBytes[Shape](shapes), nil
}

func convertBytes[To, From ~byte](from []From) []To {
	to := make([]To, len(from))
	for i, b := range from {
		to[i] = To(b)
	}
	return to
}
