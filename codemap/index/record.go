package index

import (
	"encoding/binary"
	"iter"
)

// A record is a run of numbers and byte strings. Reading one copies nothing,
// which the terms of a large project need: they are tens of megabytes.
type record []byte

func (r record) withNumbers(values ...int64) record {
	for _, value := range values {
		r = binary.AppendVarint(r, value)
	}
	return r
}

func (r record) withStrings(values ...string) record {
	for _, value := range values {
		r = append(r.withNumbers(int64(len(value))), value...)
	}
	return r
}

func (r *record) number() int64 {
	value, size := binary.Varint(*r)
	*r = (*r)[size:]
	return value
}

func (r *record) bytes() []byte {
	size := r.number()
	value := (*r)[:size:size]
	*r = (*r)[size:]
	return value
}

// encodeFiles yields a record for each file, which is good until the next.
func encodeFiles(files []*File) iter.Seq[record] {
	return func(yield func(record) bool) {
		var r record
		for _, file := range files {
			var settled int64
			if file.settled {
				settled = 1
			}
			r = r[:0].withStrings(file.Path, string(file.Skip), file.Sum, file.Purpose, file.Main)
			r = r.withNumbers(file.Size, file.Modified, file.Changed, int64(file.Symbols), int64(file.Role), settled)
			if !yield(r) {
				return
			}
		}
	}
}

func decodeFiles(r record) []*File {
	files := []*File{}
	for len(r) > 0 {
		file := new(File)
		file.Path = string(r.bytes())
		file.Skip = Reason(r.bytes())
		file.Sum = string(r.bytes())
		file.Purpose = string(r.bytes())
		file.Main = string(r.bytes())
		file.Size = r.number()
		file.Modified = r.number()
		file.Changed = r.number()
		file.Symbols = int(r.number())
		file.Role = Role(r.number())
		file.settled = r.number() == 1
		files = append(files, file)
	}
	return files
}

// encodeTerms yields a head and then the terms of each file that has them.
func encodeTerms(files []*File) iter.Seq[record] {
	return func(yield func(record) bool) {
		var head record
		for _, file := range files {
			if file.Terms == nil {
				continue
			}
			head = head[:0].withStrings(file.Path, file.Sum).withNumbers(int64(len(file.Terms)))
			if !yield(head) || !yield(record(file.Terms)) {
				return
			}
		}
	}
}

// decodeTerms gives each of files the terms that were cached for its present content.
func decodeTerms(r record, files []*File) {
	for len(r) > 0 {
		path := r.bytes()
		sum := r.bytes()
		terms := r.bytes()
		var file *File
		file, files = seek(files, string(path))
		if file != nil && file.Sum == string(sum) {
			file.Terms = terms
		}
	}
}
