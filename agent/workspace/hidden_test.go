package workspace

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"smol/internal/config"
)

func TestTheSearchForHiddenFilesIsBounded(t *testing.T) {
	home := resolve(t.TempDir())
	root := filepath.Join(home, "shop")
	if err := os.CopyFS(home, fstest.MapFS{"shop/a/b/c/d/key.pem": {}, "far/a/b/c/d/key.pem": {}, "near/key.pem": {}}); err != nil {
		t.Fatal(err)
	}
	for entry, want := range map[string]string{"**/*.pem": "shop/a/b/c/d/key.pem", "~/near/**/*.pem": "near/key.pem", "~/**/*.pem": ""} {
		h, err := newHiddenPaths(config.Env{Home: home, Dir: root}, root, Policy{Hidden: []string{entry}})
		if err != nil {
			t.Fatal(err)
		}
		h.maxFolders = 3
		err = h.search()
		if want != "" && (err != nil || !slices.Equal(h.matched(), []string{filepath.Join(home, want)})) {
			t.Errorf("%s matches %v, with the error %v", entry, h.matched(), err)
		}
		if want == "" && (err == nil || !strings.Contains(err.Error(), "narrow it") || !h.byUser(filepath.Join(home, "near", "key.pem"))) {
			t.Errorf("%s should stop commands and still hide from the file tools; got %v", entry, err)
		}
	}
}
