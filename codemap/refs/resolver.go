package refs

import (
	"bytes"

	"smol/codemap/index"
	"smol/internal/project"
)

const (
	// maxSteps bounds the work on one use, and so ends any cycle of declarations.
	maxSteps = 200
	// maxTokens is about 40 MB. A resolver that holds more starts afresh.
	maxTokens = 1 << 20
)

// A resolver works out what words mean. It reads files as it needs them, and serves one goroutine.
type resolver struct {
	listing *index.Listing
	reader  *index.Reader
	steps   int

	sources      map[*index.File]*source
	tokens       int
	declarations map[lookup][]declaration
	folders      map[string][]*index.File
	modules      map[lookup]meaning
	manifests    map[string]*manifests
}

// A lookup is a name, and the folder in which or from which it was looked for.
type lookup struct{ dir, name string }

func newResolver(listing *index.Listing) *resolver {
	return &resolver{
		listing: listing, reader: listing.NewReader(),
		sources:      map[*index.File]*source{},
		declarations: map[lookup][]declaration{},
		folders:      map[string][]*index.File{},
		modules:      map[lookup]meaning{},
		manifests:    map[string]*manifests{},
	}
}

// trim forgets the sources if they take too much memory.
func (r *resolver) trim() {
	if r.tokens > maxTokens {
		clear(r.sources)
		clear(r.declarations)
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

// declared returns the declarations of a name in one folder or anywhere, in languages that share the given rules.
func (r *resolver) declared(language *rules, dir, name string) []declaration {
	key := lookup{dir, name}
	found, known := r.declarations[key]
	if !known {
		files := r.listing.All
		if dir != anywhere {
			files = r.folder(dir)
		}
		found = r.declaredIn(files, name)
		r.declarations[key] = found
	}
	return only(found, func(d declaration) bool { return d.src.rules.family == language.family })
}

func (r *resolver) declaredIn(files []*index.File, name string) (found []declaration) {
	key := index.NameKey(name)
	for _, file := range files {
		if file.Terms.Find(key) != 0 && Searches(file.Path) {
			found = append(found, r.source(file).named(name)...)
		}
	}
	return found
}
