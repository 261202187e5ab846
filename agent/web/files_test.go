package web_test

import (
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"smol/fixtures/system"
)

type document struct {
	Path, Text, Version string
	Conflict            bool
	Form                any
}

func (c *client) read(path string) (file document) {
	c.Helper()
	c.must(c.call("read", args{"path": path}, &file))
	return file
}

func (c *client) save(opened document, text, version string) (file document) {
	c.Helper()
	c.must(c.call("save", args{"path": opened.Path, "form": opened.Form, "text": text, "version": version}, &file))
	return file
}

func TestASaveChangesOnlyWhatWasEdited(t *testing.T) {
	c := newClient(t)
	for _, test := range []struct{ onDisk, inEditor string }{
		{"one\ntwo\n", "one\ntwo\n"},
		{"one\r\ntwo", "one\ntwo"},
		{"one\rtwo\r", "one\ntwo\n"},
		{"\uFEFFone\r\ntwo\r\n", "one\ntwo\n"},
		{"one\r\ntwo\nthree\r", "one\r\ntwo\nthree\r"},
		{"one\r\r\ntwo 春天\r\n", "one\r\ntwo 春天\n"},
		{"", ""},
	} {
		c.write("shop/run.sh", test.onDisk)
		c.must(os.Chmod(c.path("shop/run.sh"), 0o750))
		file := c.read(c.path("shop/run.sh"))
		if file.Text != test.inEditor || file.Path != "run.sh" {
			t.Errorf("%q opened as %+v", test.onDisk, file)
		}
		c.save(file, strings.Replace(file.Text, "two", "2", 1), file.Version)
		c.holds("shop/run.sh", strings.Replace(test.onDisk, "two", "2", 1))
		if info, err := os.Stat(c.path("shop/run.sh")); err != nil || info.Mode().Perm() != 0o750 && runtime.GOOS != "windows" {
			t.Errorf("the mode was not kept: %v, %v", info, err)
		}
	}
}

func TestASecondSaveDoesNotDoubleTheCRsOfAFileThatWasMixed(t *testing.T) {
	c := newClient(t)
	c.write("shop/mixed.txt", "one\r\nstray\n")
	file := c.read("mixed.txt")
	saved := c.save(file, "one\r\n", file.Version)
	c.save(file, "two\r\n", saved.Version)
	c.holds("shop/mixed.txt", "two\r\n")
}

func TestASaveOverAChangeNeedsThatChangesVersion(t *testing.T) {
	c := newClient(t)
	file := c.read("README.md")
	c.write("shop/README.md", "theirs")
	refused := c.save(file, "mine", file.Version)
	c.holds("shop/README.md", "theirs")
	saved := c.save(file, "mine", refused.Version)
	c.holds("shop/README.md", "mine")
	c.must(os.Remove(c.path("shop/README.md")))
	gone := c.save(file, "again", saved.Version)
	if _, err := os.Stat(c.path("shop/README.md")); err == nil || !refused.Conflict || saved.Conflict || !gone.Conflict {
		t.Errorf("changed: %+v, overwritten: %+v, deleted: %+v, %v", refused, saved, gone, err)
	}
	c.save(file, "again", gone.Version)
	c.holds("shop/README.md", "again")
}

func TestAFileThatCannotBeEditedSaysWhy(t *testing.T) {
	c := newClient(t)
	c.write("notes.txt", "private")
	for name, content := range map[string]string{
		"logo.png": "\x89PNG\x00", "latin.txt": "na\xEFve", "wide.txt": "\xFF\xFEh\x00",
		"big.log": strings.Repeat("x", 4<<20+1), "locked.txt": "x",
	} {
		c.write("shop/"+name, content)
	}
	c.must(os.Chmod(c.path("shop/locked.txt"), 0o444))
	system.Link(t, c.path("notes.txt"), c.path("shop/link.txt"))
	system.Link(t, c.dir, c.path("shop/up"))
	for path, why := range map[string]string{
		"logo.png": "binary", "latin.txt": "not UTF-8", "wide.txt": "UTF-16", "none.txt": "does not exist",
	} {
		c.refuses(c.call("read", args{"path": path}, nil), why)
	}
	for path, why := range map[string]string{
		"big.log": "too large", "locked.txt": "read-only file", ".": "not an ordinary file",
		"../notes.txt": "outside", c.path("notes.txt"): "outside", "link.txt": "outside", "up/new.txt": "outside",
	} {
		c.refuses(c.call("read", args{"path": path}, nil), why)
		c.refuses(c.call("save", args{"path": path, "text": "x"}, nil), why)
	}
	file := c.read("README.md")
	c.refuses(c.call("save", args{"path": "README.md", "text": strings.Repeat("x", 4<<20+1), "version": file.Version}, nil), "limit")
	c.must(c.call("send", args{"text": "/mode ro"}, new(any)))
	c.refuses(c.call("read", args{"path": "README.md"}, nil), "read-only mode")
	c.refuses(c.call("save", args{"path": "README.md", "text": "x", "version": file.Version}, nil), "read-only mode")
	c.holds("shop/README.md", "# shop\n")
	c.holds("notes.txt", "private")
}

func TestTheTreeHasDotfilesButNothingIgnored(t *testing.T) {
	c := newClient(t)
	c.write("shop/.gitignore", "build/\n")
	c.write("shop/build/out.js", "")
	c.write("shop/.github/ci.yml", "")
	var paths []string
	c.must(c.call("tree", args{}, &paths))
	if want := []string{".github/ci.yml", ".gitignore", "README.md"}; !slices.Equal(paths, want) {
		t.Errorf("got %q, want %q", paths, want)
	}
}
