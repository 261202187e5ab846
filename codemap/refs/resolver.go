package refs

import (
	"bytes"

	"smol/codemap/index"
	"smol/codemap/outline"
	"smol/internal/project"
)

const (
	// maxSteps bounds the work on one use, and so ends any cycle of declarations.
	maxSteps = 200
	// maxTokens is about 40 MB. A resolver that holds more starts afresh.
	maxTokens = 1 << 21
)

// A resolver works out what words mean. It reads files as it needs them, and serves one goroutine.
type resolver struct {
	listing *index.Listing
	reader  *index.Reader
	steps   int

	sources   map[*index.File]*source
	tokens    int
	symbols   map[*index.File][]outline.Symbol
	declaring map[lookup][]*index.File
	folders   map[string][]*index.File
	modules   map[lookup]meaning
	callbacks map[declaration]meaning
	manifests map[string]*manifests
}

// A lookup is a name in a family of languages, and the folder in which or from which it was looked for.
type lookup struct{ family, dir, name string }

func newResolver(listing *index.Listing) *resolver {
	return &resolver{
		listing: listing, reader: listing.NewReader(),
		sources:   map[*index.File]*source{},
		symbols:   map[*index.File][]outline.Symbol{},
		declaring: map[lookup][]*index.File{},
		folders:   map[string][]*index.File{},
		modules:   map[lookup]meaning{},
		callbacks: map[declaration]meaning{},
		manifests: map[string]*manifests{},
	}
}

// trim forgets the sources if they take too much memory.
func (r *resolver) trim() {
	if r.tokens > maxTokens {
		clear(r.sources)
		clear(r.symbols)
		clear(r.callbacks)
		r.tokens = 0
	}
}

// exhausted counts a step, and reports whether the use at hand has had its share.
func (r *resolver) exhausted() bool {
	r.steps++
	return r.steps > maxSteps
}

func (r *resolver) source(file *index.File) *source {
	if src := r.sources[file]; src != nil {
		return src
	}
	return r.keep(file, r.reader.Text(file))
}

func (r *resolver) keep(file *index.File, text []byte) *source {
	src := newSource(file, bytes.Clone(text))
	r.sources[file] = src
	r.tokens += cap(src.Tokens)
	return src
}

// sourceIfHolds is source, but spares splitting a file that the index named only for a similar word.
func (r *resolver) sourceIfHolds(file *index.File, name string, w *wanted) *source {
	if src := r.sources[file]; src != nil {
		return src
	}
	text := r.reader.Text(file)
	if w.anyName || rulesOf(file.Path).anyCase || index.FirstWholeWord(text, name) >= 0 {
		return r.keep(file, text)
	}
	return nil
}

// folder returns the mapped files right in dir.
func (r *resolver) folder(dir string) []*index.File {
	files, known := r.folders[dir]
	if !known {
		for _, file := range r.listing.Below(dir) {
			if file.Skip == "" && project.Parent(file.Path) == dir {
				files = append(files, file)
			}
		}
		r.folders[dir] = files
	}
	return files
}

// anywhere stands for a folder, and means the whole project.
const anywhere = ""

// A symbolFilter tells the symbols that a look-up is after, before their file is split into tokens.
type symbolFilter func(*outline.Symbol) bool

func anySymbol(*outline.Symbol) bool { return true }

func topLevel(symbol *outline.Symbol) bool {
	return symbol.Kind != outline.Method && symbol.Kind != outline.Field && !symbol.Nested
}

func childOf(parent string) symbolFilter {
	return func(symbol *outline.Symbol) bool { return symbol.Parent == parent }
}

// declared returns the declarations of a name in one folder or anywhere, within a family of languages.
func (r *resolver) declared(language *rules, dir, name string, wanted symbolFilter) []declaration {
	key := lookup{language.family, dir, name}
	files, known := r.declaring[key]
	if !known {
		files = r.listing.All
		if dir != anywhere {
			files = r.folder(dir)
		}
		files = mayDeclare(language, files, name)
		r.declaring[key] = files
	}
	return r.declaredIn(files, name, wanted)
}

// mayDeclare returns the files of a family of languages that, by the index, declare a name in some spelling.
func mayDeclare(language *rules, files []*index.File, name string) (found []*index.File) {
	key := index.NameKey(name)
	for _, file := range files {
		if file.Terms.Find(key) != 0 && language != noRules && rulesOf(file.Path).family == language.family {
			found = append(found, file)
		}
	}
	return found
}

func (r *resolver) declaredIn(files []*index.File, name string, wanted symbolFilter) (found []declaration) {
	for _, file := range files {
		if r.sources[file] != nil || r.hasSymbol(file, name, wanted) {
			found = append(found, only(r.source(file).named(name), func(d declaration) bool { return wanted(d.symbol()) })...)
		}
	}
	return found
}

// hasSymbol looks at the names in a file, which cost far less than its tokens.
func (r *resolver) hasSymbol(file *index.File, name string, wanted symbolFilter) bool {
	symbols, known := r.symbols[file]
	if !known {
		symbols = outline.Names(file.Path, r.reader.Text(file)).Symbols
		r.symbols[file] = symbols
	}
	language := rulesOf(file.Path)
	name = language.fold(name)
	for n := range symbols {
		if language.fold(symbols[n].Name) == name && wanted(&symbols[n]) {
			return true
		}
	}
	return false
}
