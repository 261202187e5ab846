package hidden

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"smol/fixtures/system"
	"smol/internal/config"
)

func TestLinksAreSoughtOnlyInTheProject(t *testing.T) {
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	files := fstest.MapFS{"shop/a.txt": {}, "shop/b.txt": {}, "shop/c.txt": {}, "shop/d.key": {}, "shop/certs/e.pem": {}, "far/f": {}}
	if err := os.CopyFS(home, files); err != nil {
		t.Fatal(err)
	}
	links := map[string]string{"shop/certs/a.pem": "shop/a.txt", "far/b.pem": "shop/b.txt", "named": "shop/c.txt", "alias": "shop"}
	for link, target := range links {
		system.Link(t, filepath.Join(home, target), filepath.Join(home, link))
	}
	patterns := []string{Quote(home) + "/**/*.pem", Quote(home) + "/named", Quote(home) + "/alias/*.key"}
	env := config.Env{Vars: map[string]string{Variable: strings.Join(patterns, string(os.PathListSeparator))}}
	paths := In(env, filepath.Join(home, "shop"))
	// Only a walk outside the project could find the link to b.txt.
	for file, want := range map[string]bool{"certs/e.pem": true, "a.txt": true, "b.txt": false, "c.txt": true, "d.key": true} {
		if paths.Has(file) != want {
			t.Errorf("%s: hidden should be %v", file, want)
		}
	}
}
