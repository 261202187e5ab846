package safefile

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"golang.org/x/sys/windows"
)

func TestAReadOutlastsAWriter(t *testing.T) {
	file := File{Path: filepath.Join(t.TempDir(), "projects.json")}
	const unshared = 0
	writer, err := windows.CreateFile(windows.StringToUTF16Ptr(file.Path), windows.GENERIC_WRITE, unshared, nil, windows.CREATE_NEW, 0, 0)
	if err != nil {
		t.Fatal(err)
	}
	time.AfterFunc(50*time.Millisecond, func() { _ = windows.CloseHandle(writer) })
	if data, err := file.Read(); data == nil || err != nil {
		t.Errorf("got %q, %v", data, err)
	}
}

func TestAJunctionIsALink(t *testing.T) {
	home, _ := Resolve(t.TempDir())
	store, target, junction := New(t.TempDir(), time.Now), filepath.Join(home, "Zoë's code"), File{Path: filepath.Join(home, "code")}
	if err := os.MkdirAll(filepath.Join(target, "shop"), 0o700); err != nil {
		t.Fatal(err)
	}
	err := store.Change(t.Context(), func(tx *Tx) error { return tx.Link(junction, target) })
	if errors.Is(err, windows.ERROR_NOT_SUPPORTED) {
		t.Skip("Wine has no junctions")
	}
	if got, _ := os.Readlink(junction.Path); err != nil || got != target {
		t.Fatalf("the junction leads to %q, after %v", got, err)
	}
	for _, change := range []func(*Tx) error{
		func(tx *Tx) error { return tx.Write(In(junction.Join("shop").Path, "plan.md"), []byte("A plan.")) },
		func(tx *Tx) error { return tx.Remove(junction) },
	} {
		if err := store.Change(t.Context(), change); err != nil {
			t.Fatal(err)
		}
	}
	if data, err := In(target, "shop", "plan.md").Read(); string(data) != "A plan." {
		t.Errorf("the file holds %q, %v", data, err)
	}
}
