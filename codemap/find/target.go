package find

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"smol/codemap/index"
	"smol/codemap/outline"
	"smol/internal/text"
)

// A Target names a symbol: by its name, by a line of a file, or by both a file and a name.
type Target struct {
	written string
	query   Query
	path    string
	line    int
}

// A Declaration is a symbol with its file.
type Declaration struct {
	Path string `json:"path"`
	Symbol
}

// lineSuffix matches the lines after a path as smol and compilers write them: :12, :12-20 or :12:5.
var lineSuffix = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(.+?):(\d{1,9})(?:[-:]\d+)?:?$`) })

// ParseTarget takes apart a name, Type.Name, PATH:LINE or PATH:NAME.
func ParseTarget(files *index.Index, written string) (target Target, err error) {
	written, _ = text.Split(strings.TrimSpace(written), maxQuestion)
	target.written = written
	if parts := lineSuffix().FindStringSubmatch(written); parts != nil {
		target.line, _ = strconv.Atoi(parts[2]) // nine digits always fit
		target.path, err = files.Relative(parts[1])
		return target, err
	}
	name := written
	if i := strings.LastIndexByte(written, ':'); i > 0 && meansFile(files, written[:i]) {
		target.path, err = files.Relative(written[:i])
		name = written[i+1:]
	} else if files.IsFile(written) {
		return target, fmt.Errorf("%s is a file; add :LINE or :NAME for one of its symbols, which outline lists", written)
	}
	name, _, _ = strings.Cut(strings.TrimPrefix(name, "("), "(") // the parameters of a pasted call
	target.query.parent, target.query.symbol = splitName(name)
	if target.query.symbol == "" || len(strings.Fields(name)) > 1 {
		return target, errors.New("give one symbol as the query: a name, Type.Method or PATH:LINE. For plain words, use find")
	}
	return target, err
}

// meansFile reports whether what stands before a colon is a path, and not a type as in Lua's Cart:total.
// A path with a language's extension need not exist, so that the error can say that it is missing.
func meansFile(files *index.Index, written string) bool {
	return files.IsFile(written) || outline.Language(written) != ""
}

// locate returns the files that declare a target, the likeliest first. A name without a path is sought among the given files.
func (s search) locate(target Target, among []*index.File) ([]declaringFile, error) {
	if target.path != "" {
		file, err := s.listing.Mapped(target.path)
		if err != nil {
			return nil, err
		}
		if target.query.symbol == "" {
			return s.atLine(file, target.line)
		}
		among = []*index.File{file}
	}
	declaring := s.declaringFiles(among, math.MaxInt)
	if declaring == nil {
		return nil, nil
	}
	// Other spellings count only if no file has the one that was written.
	spelling := declaring[0].symbols[0].Name
	if slices.ContainsFunc(declaring, func(file declaringFile) bool { return file.symbols[0].Name == s.query.symbol }) {
		spelling = s.query.symbol
	}
	return keepSymbols(declaring, func(symbol outline.Symbol) bool { return symbol.Name == spelling }), nil
}

// atLine returns the symbol that is named on a line, or else the innermost one that holds the line.
func (s search) atLine(file *index.File, line int) ([]declaringFile, error) {
	symbols, _ := s.reader.Symbols(file)
	var found []outline.Symbol
	for _, symbol := range symbols {
		if symbol.Start <= line && line <= symbol.End {
			found = []outline.Symbol{symbol}
		}
		if symbol.Line == line {
			break
		}
	}
	if found == nil {
		return nil, fmt.Errorf("line %d of %s lies in no symbol; outline lists those that the file has", line, file.Path)
	}
	return []declaringFile{{File: file, symbols: found}}, nil
}

// keepSymbols drops the symbols that keep refuses, and the files that are left without any.
func keepSymbols(files []declaringFile, keep func(outline.Symbol) bool) (kept []declaringFile) {
	for _, file := range files {
		file.symbols = slices.DeleteFunc(slices.Clone(file.symbols), func(symbol outline.Symbol) bool { return !keep(symbol) })
		if len(file.symbols) > 0 {
			kept = append(kept, file)
		}
	}
	return kept
}

func (s search) declarations(files []declaringFile) []Declaration {
	all := []Declaration{}
	for _, file := range files {
		for _, symbol := range publish(s.listing, file.symbols) {
			all = append(all, Declaration{file.Path, symbol})
		}
	}
	return all
}
