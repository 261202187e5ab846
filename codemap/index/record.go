package index

import "encoding/binary"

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

func (r record) withBytes(value []byte) record {
	return append(r.withNumbers(int64(len(value))), value...)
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

// usualRecord is room for all that a record holds of one file, its terms aside.
const usualRecord = 300

func encodeFiles(files []*File) record {
	r := make(record, 0, usualRecord*len(files))
	for _, file := range files {
		var settled int64
		if file.settled {
			settled = 1
		}
		r = r.withStrings(file.Path, string(file.Skip), file.Sum, file.Purpose, file.Main)
		r = r.withNumbers(file.Size, file.Modified, file.Changed, int64(file.Symbols), int64(file.Role), settled)
	}
	return r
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

func encodeTerms(files []*File) record {
	size := 0
	for _, file := range files {
		size += usualRecord + len(file.Terms)
	}
	r := make(record, 0, size)
	for _, file := range files {
		if file.Terms != nil {
			r = r.withStrings(file.Path, file.Sum).withBytes(file.Terms)
		}
	}
	return r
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
