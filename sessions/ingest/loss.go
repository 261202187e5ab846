package ingest

import (
	"context"
	"errors"
	"fmt"

	"smol/sessions/store"
	"smol/sessions/transcript"
)

// The reasons why a read does not replace the archive's copy.
var (
	errCutShort = errors.New("the transcript is only the beginning of what was archived")
	errEmpty    = fmt.Errorf("%w: it has no messages", errCutShort)
	errReplaced = errors.New("the transcript has lost messages and gained others")
)

// sameMoment is how far, in milliseconds, a message's time may move when a host rewrites its transcript.
const sameMoment = 2000

// An overlap compares a read from the beginning with the archive's copy.
type overlap struct {
	metEnd      bool // the read has a message from the moment when the copy ends
	messages    int  // how many it has up to that moment
	outputBytes int  // and how much output
}

func (o *overlap) add(old *store.Transcript, m transcript.Message, number int) {
	o.metEnd = o.metEnd || max(m.Time-old.Updated, old.Updated-m.Time) <= sameMoment
	if m.Time > old.Updated {
		return
	}
	o.messages = number
	if m.Kind == transcript.Output {
		o.outputBytes += len(m.Text)
	}
}

// loss says why this read must not replace the archive's copy. A transcript that spans the same time
// as before was edited, and the archive follows. One that lacks its beginning or its end was damaged,
// restored from a backup, or removed while its host was still writing.
func (b *builder) loss(ctx context.Context) error {
	old, now := b.job.old, b.totals
	if old == nil || old.Messages == 0 {
		return nil
	}
	isDamaged := b.cursor.Broken && now.Messages < old.Messages
	endLoss := b.lossOfAnEnd()
	switch {
	case b.from > 1 && isDamaged:
		return errReplaced
	case b.from > 1:
		return nil
	case now.Messages == 0:
		return errEmpty
	case isOutdated(old, b.job.source):
		return b.lossOnUpgrade(ctx)
	case endLoss != nil:
		return endLoss
	case isDamaged:
		return errReplaced
	case !b.job.source.OnlyGrows() && b.overlap.metEnd && b.overlap.messages < old.Messages:
		return errReplaced // opencode has cleared away long output, and left its preview.
	}
	return nil
}

// lossOfAnEnd is loss for a transcript that its host only appends to: has its beginning or its end gone?
func (b *builder) lossOfAnEnd() error {
	old, now := b.job.old, b.totals
	switch {
	case !b.job.source.OnlyGrows():
		return nil
	case now.Started > old.Started+sameMoment:
		return errReplaced
	case now.Messages < old.Messages && now.Updated < old.Updated && now.Started == old.Started:
		return errCutShort
	case !b.overlap.metEnd:
		return errReplaced
	}
	return nil
}

// lossOnUpgrade is loss for a read by another reader or under other rules, which may rightly give
// fewer messages. But even an unchanged source can hold less than the archive: it may have been cut
// short earlier, or its host may have cleared away the files that held long output.
func (b *builder) lossOnUpgrade(ctx context.Context) error {
	old := b.job.old
	archived := 0
	err := b.run.writer.EachMessage(ctx, old, func(m store.Message) {
		if m.Kind == transcript.Output {
			archived += len(m.Text)
		}
	})
	lostOutput := archived-b.overlap.outputBytes > store.MaxMessageBytes+archived/100
	endLoss := b.lossOfAnEnd()
	switch {
	case err != nil:
		return err
	case old.Stamp == b.job.source.Stamp:
		if lostOutput || b.totals.Updated < old.Updated-sameMoment {
			return errCutShort
		}
		return nil
	case endLoss != nil:
		return endLoss
	case lostOutput:
		return errReplaced
	}
	return nil
}
