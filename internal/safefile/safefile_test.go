package safefile

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"smol/fixtures/system"
)

func setup(t *testing.T) (s Store, dir string) {
	return New(t.TempDir(), time.Now), t.TempDir()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(ctx context.Context, s Store, f File, content string) error {
	return s.Change(ctx, func(tx *Tx) error { return tx.Write(f, []byte(content)) })
}

func holds(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %q (%v), want %q", path, got, err, want)
	}
}

func refused(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want one with %q", err, want)
	}
}

func TestTheUsersLinksAreFollowedAndKept(t *testing.T) {
	s, dir := setup(t)
	link := filepath.Join(dir, "USER.md")
	system.Link(t, "dotfiles/me.txt", link)
	for _, content := range []string{"while it dangles", "once it exists"} {
		must(t, write(t.Context(), s, File{Path: link}, content))
		holds(t, filepath.Join(dir, "dotfiles", "me.txt"), content)
	}
	_, err := os.Readlink(link)
	must(t, err)
}

func TestLinksThatLeadNowhereGood(t *testing.T) {
	s, dir := setup(t)
	for target, want := range map[string]string{
		"../out.md": "leads outside", ".git/notes.md": "git's own folder", ".env": "another kind",
		"page.md": "too many links", "missing/../page.md": "too many links",
	} {
		f := In(dir, "page.md")
		system.Link(t, target, f.Path)
		refused(t, write(t.Context(), s, f, "x"), want)
		_, err := f.Read()
		refused(t, err, want)
		must(t, os.Remove(f.Path))
	}
}

func TestModes(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no Unix modes")
	}
	s, dir := setup(t)
	f := File{Path: filepath.Join(dir, "new", "login.json")}
	must(t, write(t.Context(), s, f, "one"))
	for _, path := range []string{f.Path, filepath.Dir(f.Path), s.dir, s.path("1")} {
		if info, err := os.Stat(path); err != nil || info.Mode()&0o077 != 0 {
			t.Errorf("%s is not private (%v)", path, err)
		}
	}
	must(t, os.Chmod(f.Path, 0o666))
	must(t, write(t.Context(), s, f, "two"))
	if info, _ := os.Stat(f.Path); info.Mode() != 0o666 {
		t.Errorf("the mode became %v", info.Mode())
	}
	must(t, os.Chmod(f.Path, 0o444))
	refused(t, write(t.Context(), s, f, "three"), "read-only")
	_, err := s.Undo(t.Context(), 0)
	refused(t, err, "read-only")
	holds(t, f.Path, "two")

	must(t, os.Chmod(f.Path, 0o640))
	_, err = s.Undo(t.Context(), 0)
	must(t, err)
	if info, _ := os.Stat(f.Path); info.Mode() != 0o640 {
		t.Errorf("the undo made the mode %v", info.Mode())
	}
}

func TestAHeldFolderReadsLikeAnyOther(t *testing.T) {
	s, dir := setup(t)
	folder := In(dir, "plans")
	must(t, errors.Join(write(t.Context(), s, folder.Join("a.md"), "a"), write(t.Context(), s, folder.Join(".env"), "secret")))
	for name, target := range map[string]string{"b.md": "a.md", "c.md": ".env", "d.md": "../../out.md"} {
		system.Link(t, target, folder.Join(name).Path)
	}
	held, release := folder.Hold()
	defer release()
	for _, name := range []string{"a.md", "b.md", "c.md", "d.md", "missing.md"} {
		if got, want := fmt.Sprint(held.Join(name).Read()), fmt.Sprint(folder.Join(name).Read()); got != want {
			t.Errorf("%s gave %s, want %s", name, got, want)
		}
	}
}

func TestARecordHoldsWhatWasKeptOnce(t *testing.T) {
	s, dir := setup(t)
	f, kept := In(dir, "a"), strings.Repeat("x", 15_000)
	must(t, errors.Join(write(t.Context(), s, f, kept+"old"+kept), write(t.Context(), s, f, kept+"new"+kept)))
	r, err := s.load("2")
	must(t, err)
	if info, _ := os.Stat(s.path("2")); info.Size() > 41_000 || string(r.Steps[0].After.Data) != kept+"new"+kept {
		t.Errorf("the record takes %d bytes and gives %d back", info.Size(), len(r.Steps[0].After.Data))
	}
}

func TestEditKeepsNoRecord(t *testing.T) {
	s, dir := setup(t)
	f := In(dir, "a.json")
	var seen []string
	for _, next := range [][]byte{{}, []byte("x"), nil, nil} {
		must(t, s.Edit(t.Context(), f, func(old []byte) ([]byte, error) {
			seen = append(seen, fmt.Sprint(old == nil, len(old)))
			return next, nil
		}))
	}
	if got := strings.Join(seen, ", "); got != "true 0, false 0, false 1, true 0" {
		t.Errorf("edit saw %s", got)
	}
	_, err := s.Undo(t.Context(), 0)
	refused(t, err, "nothing to undo")
}

func TestAStepThatFailsTakesBackTheOthers(t *testing.T) {
	s, dir := setup(t)
	first := In(dir, "first.md")
	must(t, write(t.Context(), s, first, "old"))
	err := s.Change(t.Context(), func(tx *Tx) error {
		err := errors.Join(tx.Write(first, []byte("new")), tx.Write(In(dir, "sub", "second.md"), nil))
		return errors.Join(err, os.WriteFile(filepath.Join(dir, "sub"), nil, 0o600)) // now in the folder's way
	})
	refused(t, err, "nothing was changed")
	holds(t, first.Path, "old")
	for r := range s.Log(t.Context()) {
		if r.Number != 1 {
			t.Errorf("the failed change was recorded: %+v", r)
		}
	}
}

func TestAChangeThatWasCutShortIsSettled(t *testing.T) {
	s, dir := setup(t)
	done, undone := In(dir, "done.md"), In(dir, "undone.md")
	must(t, write(t.Context(), s, done, "old"))
	var tx Tx
	must(t, errors.Join(tx.Write(done, []byte("new")), tx.Write(undone, []byte("new"))))
	_, saved, err := s.savePending(Record{Version: recordVersion, Steps: tx.steps})
	must(t, err)
	must(t, errors.Join(saved(), os.WriteFile(done.Path, []byte("new"), 0o600)))
	must(t, os.WriteFile(filepath.Join(dir, s.temp()), []byte("ne"), 0o600))

	r, err := s.Undo(t.Context(), 0)
	must(t, err)
	holds(t, done.Path, "old")
	if files, _ := os.ReadDir(dir); r.Number != 2 || len(r.Steps) != 1 || len(files) != 1 {
		t.Errorf("undid %+v and left %v", r, files)
	}
}

func TestHistoryIsBounded(t *testing.T) {
	s, dir := setup(t)
	must(t, os.MkdirAll(s.dir, 0o700))
	for n := 1; n < 550; n++ {
		must(t, os.WriteFile(s.path(fmt.Sprint(n)), nil, 0o600))
	}
	must(t, write(t.Context(), s, In(dir, "a"), "x"))
	if numbers, _ := s.numbers(); len(numbers) != keepChanges || numbers[0] != 550 {
		t.Errorf("%d records are kept, the latest %d", len(numbers), numbers[0])
	}
	must(t, os.Truncate(s.path("548"), keepBytes))
	must(t, write(t.Context(), s, In(dir, "b"), strings.Repeat("x", weighBytes)))
	if numbers, _ := s.numbers(); fmt.Sprint(numbers) != "[551 550 549]" {
		t.Errorf("the records kept are %v", numbers)
	}
}

func TestANewerRecordIsRefusedUntouched(t *testing.T) {
	s, _ := setup(t)
	const newer = `{"version":2,"steps":"in some other shape"}`
	must(t, errors.Join(os.MkdirAll(s.dir, 0o700), os.WriteFile(s.path("1"), []byte(newer), 0o600)))
	_, err := s.Undo(t.Context(), 0)
	refused(t, err, "newer smol")
	holds(t, s.path("1"), newer)
}

func TestAWaitForTheLockCanBeCancelled(t *testing.T) {
	s, dir := setup(t)
	f := In(dir, "a")
	must(t, s.Change(t.Context(), func(*Tx) error {
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		refused(t, write(ctx, s, f, "late"), "nothing was changed")
		return nil
	}))
	if _, err := os.Stat(f.Path); !errors.Is(err, fs.ErrNotExist) {
		t.Error("the cancelled write was made")
	}
	must(t, write(t.Context(), s, f, "the lock is free again"))
}

func TestWithoutAHistoryNothingIsWritten(t *testing.T) {
	s, dir := setup(t)
	must(t, os.WriteFile(s.dir, nil, 0o600))
	refused(t, write(t.Context(), s, In(dir, "a"), "x"), "nothing was changed")
	if files, _ := os.ReadDir(dir); len(files) > 0 {
		t.Errorf("the project holds %v", files)
	}
}

// Windows refuses to replace a file that is open.
func TestAWriteOutlastsAReader(t *testing.T) {
	s, dir := setup(t)
	f := File{Path: filepath.Join(dir, "a")}
	must(t, write(t.Context(), s, f, "old"))
	reader, err := os.Open(f.Path)
	must(t, err)
	closed := make(chan error)
	time.AfterFunc(20*time.Millisecond, func() { closed <- reader.Close() })
	must(t, errors.Join(write(t.Context(), s, f, "new"), <-closed))
	holds(t, f.Path, "new")
}
