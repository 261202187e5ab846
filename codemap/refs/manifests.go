package refs

import (
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"smol/codemap/index"
	"smol/internal/project"
)

// manifests is what the project's go.mod or package.json files say.
type manifests struct {
	files []*index.File
	named map[string][]string // for the name of a module or package, the folders that claim it
	roots map[string]bool
	uses  map[string]bool // the packages that they depend on
}

func (r *resolver) manifestsNamed(name string) *manifests {
	if known := r.manifests[name]; known != nil {
		return known
	}
	var files []*index.File
	for _, file := range r.listing.All {
		if strings.HasSuffix(file.Path, name) && path.Base(file.Path) == name && file.Skip == "" {
			files = append(files, file)
		}
	}
	// A monorepo has hundreds, which take longer to read than most names take to resolve.
	kept, _ := r.listing.Kept.Load(name)
	m, _ := kept.(*manifests)
	if m == nil || !slices.Equal(m.files, files) {
		m = r.readManifests(files)
		r.listing.Kept.Store(name, m)
	}
	r.manifests[name] = m
	return m
}

func (r *resolver) readManifests(files []*index.File) *manifests {
	m := &manifests{files: files, named: map[string][]string{}, roots: map[string]bool{}, uses: map[string]bool{}}
	for _, file := range files {
		m.add(project.Parent(file.Path), string(r.reader.Text(file)))
	}
	return m
}

func (m *manifests) add(dir, text string) {
	name := gjson.Get(text, "name").Str
	for line := range strings.Lines(text) {
		if fields := strings.Fields(line); len(fields) > 1 && fields[0] == "module" {
			name = strings.Trim(fields[1], `"`)
		}
	}
	m.named[name] = append(m.named[name], dir)
	m.roots[dir] = true
	for _, section := range gjson.GetMany(text, "dependencies", "devDependencies", "peerDependencies") {
		for dependency := range section.ForEach {
			m.uses[dependency.Str] = true
		}
	}
}

func (m *manifests) has(name string) bool { return m.named[name] != nil }

// folderOf finds the folder that an import path names, if it begins with the name of one of the project's own modules.
// Of several modules with that name, the importer's own comes first.
func (m *manifests) folderOf(from, importPath string) (dir string, found bool) {
	for name := importPath; name != "." && name != "/"; name = path.Dir(name) {
		claims := m.named[name]
		if claims == nil {
			continue
		}
		root := claims[0]
		for _, claim := range claims {
			if index.Within(from, claim) {
				root = claim
			}
		}
		return path.Join(root, importPath[len(name):]), true
	}
	return "", false
}

// rootOf returns the nearest folder at or above dir that has a manifest.
func (m *manifests) rootOf(dir string) string {
	for !m.roots[dir] && dir != "." {
		dir = path.Dir(dir)
	}
	return dir
}
