package store

import "encoding/binary"

// appendString writes a length and then the bytes.
func appendString(data []byte, s string) []byte {
	return append(binary.AppendUvarint(data, uint64(len(s))), s...)
}

// A decoder reads stored values. Once the data has ended too early it returns zeros, and err says so.
type decoder struct {
	rest []byte
	err  error
}

func (d *decoder) more() bool { return len(d.rest) > 0 }

func (d *decoder) fail() { d.rest, d.err = nil, ErrDamaged }

func (d *decoder) take(size int) []byte {
	if size < 0 || size > len(d.rest) {
		d.fail()
		return nil
	}
	taken := d.rest[:size]
	d.rest = d.rest[size:]
	return taken
}

func (d *decoder) byte() byte {
	if taken := d.take(1); taken != nil {
		return taken[0]
	}
	return 0
}

func (d *decoder) uvarint() uint64 {
	value, size := binary.Uvarint(d.rest)
	if size <= 0 {
		d.fail()
		return 0
	}
	d.rest = d.rest[size:]
	return value
}

func (d *decoder) varint() int64 {
	value, size := binary.Varint(d.rest)
	if size <= 0 {
		d.fail()
		return 0
	}
	d.rest = d.rest[size:]
	return value
}

// bytes reads what appendString wrote.
func (d *decoder) bytes() []byte { return d.take(int(d.uvarint())) }
