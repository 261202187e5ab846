package store

import (
	"encoding/binary"

	"smol/sessions/transcript"
)

// A Message is one thing that was said or done, or a part of a long one. The first part has the Refs.
type Message struct {
	transcript.Message
	Continued bool // it goes on from the message before
}

// In a chunk each message begins with a byte of kind and flags. docs/formats.md has the whole layout.
const (
	kindMask      = 0x0f
	failedFlag    = 0x10
	continuedFlag = 0x20
	callFlag      = 0x40
	refsFlag      = 0x80
)

func flagIf(set bool, flag byte) byte {
	if set {
		return flag
	}
	return 0
}

// shape is the byte with which the message begins in its chunk.
func (m Message) shape() Shape {
	flags := flagIf(m.Failed, failedFlag) | flagIf(m.Continued, continuedFlag) |
		flagIf(m.Call != 0, callFlag) | flagIf(len(m.Refs) > 0, refsFlag)
	return Shape(byte(m.Kind) | flags)
}

func (m Message) appendTo(chunk []byte) []byte {
	chunk = append(chunk, byte(m.shape()))
	chunk = binary.AppendVarint(chunk, m.Time)
	chunk = appendString(chunk, m.Text)
	if m.Call != 0 {
		chunk = binary.AppendUvarint(chunk, uint64(m.Call))
	}
	if len(m.Refs) > 0 {
		chunk = binary.AppendUvarint(chunk, uint64(len(m.Refs)))
	}
	for _, ref := range m.Refs {
		chunk = append(chunk, byte(ref.Kind))
		chunk = appendString(chunk, ref.Value)
		chunk = appendString(chunk, ref.Added)
		chunk = appendString(chunk, ref.Removed)
	}
	return chunk
}

func decodeMessages(data []byte) (messages []Message, err error) {
	whole := string(data) // One copy serves all the messages.
	d := decoder{rest: data}
	text := func() string {
		size := len(d.bytes())
		end := len(data) - len(d.rest)
		return whole[end-size : end]
	}
	for d.more() {
		var m Message
		flags := d.byte()
		m.Kind = transcript.Kind(flags & kindMask)
		m.Failed = flags&failedFlag != 0
		m.Continued = flags&continuedFlag != 0
		m.Time = d.varint()
		m.Text = text()
		if flags&callFlag != 0 {
			m.Call = uint32(d.uvarint())
		}
		if flags&refsFlag != 0 {
			for count := d.uvarint(); count > 0 && d.err == nil; count-- {
				m.Refs = append(m.Refs, transcript.Ref{Kind: transcript.RefKind(d.byte()), Value: text(), Added: text(), Removed: text()})
			}
		}
		if m.Kind > transcript.Recall {
			return nil, ErrDamaged
		}
		messages = append(messages, m)
	}
	return messages, d.err
}
