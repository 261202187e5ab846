package pathname

import (
	"path/filepath"
	"testing"
)

func TestPathsOfAnySystemAreSplit(t *testing.T) {
	for path, want := range map[string][2]string{
		"/shop/cart.go":       {"/shop", "cart.go"},
		`C:\shop/src\cart.go`: {`C:\shop/src`, "cart.go"},
		"cart.go":             {"", "cart.go"},
		"shop/":               {"shop", ""},
		"":                    {"", ""},
	} {
		if folder, name := Split(path); folder != want[0] || name != want[1] {
			t.Errorf("Split(%q) = %q, %q; want %q", path, folder, name, want)
		}
	}
}

func TestOnlyAFolderAndWhatLiesBelowItAreInside(t *testing.T) {
	for path, want := range map[string]string{
		"/shop": ".", "/shop/src/cart.go": "src/cart.go", "/shop/..hidden": "..hidden",
		"/shop-api": "", "/shop/../etc": "", "/": "", "cart.go": "",
	} {
		got, ok := Inside(filepath.FromSlash(path), filepath.FromSlash("/shop"))
		if filepath.ToSlash(got) != want || ok != (want != "") {
			t.Errorf("Inside(%q) = %q, %v; want %q", path, got, ok, want)
		}
	}
}

func TestPathsOfAnySystemAreAbsolute(t *testing.T) {
	for path, want := range map[string]bool{"/shop": true, `C:\shop`: true, "c:/": true, "c:shop": false, "~/shop": false, "": false} {
		if IsAbs(path) != want {
			t.Errorf("IsAbs(%q) should be %v", path, want)
		}
	}
}
