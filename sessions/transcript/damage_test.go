package transcript

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"smol/fixtures/recorded"
	"smol/internal/config"
)

func newHomeOfEveryHost(t testing.TB) *home {
	h := newHome(t)
	h.check(recorded.CopyEveryHost(h.env.Home))
	return h
}

func (h *home) files() map[string][]byte {
	files, all := map[string][]byte{}, os.DirFS(h.env.Home)
	h.check(fs.WalkDir(all, ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[path], err = fs.ReadFile(all, path)
		}
		return err
	}))
	return files
}

func TestReadingChangesNoFile(t *testing.T) {
	h := newHomeOfEveryHost(t)
	before := h.files()
	h.read()
	if !maps.EqualFunc(before, h.files(), bytes.Equal) {
		t.Error("the hosts' files changed")
	}
}

func TestARecordOverTheLimitIsCountedAndPassed(t *testing.T) {
	h := newHome(t)
	h.write(claudeFile, claudeUser("before"), `{"x":"`+strings.Repeat("x", MaxRecord)+"\"}\n", claudeUser("after"))
	got := h.only()
	got.tells(t, "user: before", "user: after")
	if got.Skipped[overLimit] != 1 {
		t.Errorf("skipped %v", got.Skipped)
	}
}

func TestARecordThatFollowsACrashsZerosIsRead(t *testing.T) {
	h := newHome(t)
	h.write(claudeFile, claudeUser("before"), "\x00\x00\x00", claudeUser("after"))
	h.only().tells(t, "user: before", "user: after")
}

func TestEndlessJunkEndsTheRead(t *testing.T) {
	h := newHome(t)
	h.write(claudeFile, claudeUser("before"), strings.Repeat("\n", 2*maxJunk/junkLineCost), claudeUser("out of reach"))
	if got := h.only(); got.story() != "user: before\n" || got.Skipped["rest of a damaged file"] != 1 {
		t.Errorf("skipped %v in:\n%s", got.Skipped, got.story())
	}
}

func TestUnpackingIsBoundedByThePackedSize(t *testing.T) {
	packer, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest))
	bomb := bytes.Repeat(packer.EncodeAll(make([]byte, 1<<20), nil), 1000)
	var size int64
	err := unpack(bytes.NewReader(bomb), maxDocument, func(unpacked io.Reader) (err error) {
		size, err = io.Copy(io.Discard, unpacked)
		return err
	})
	if size >= maxDocument || !strings.Contains(fmt.Sprint(err), "unpacks to over") {
		t.Errorf("%d bytes unpack to %d: %v", len(bomb), size, err)
	}
}

func TestALinkBackUpIsNotFollowed(t *testing.T) {
	h := newHome(t)
	h.write(claudeFile, claudeUser("once"))
	if err := os.Symlink("..", filepath.Join(filepath.Dir(h.path(claudeFile)), "up")); err != nil {
		t.Skip(err)
	}
	h.only().tells(t, "user: once")
}

func TestAPanicInFindingOrListingAStoreIsThatHostsProblem(t *testing.T) {
	h := newHome(t, "pi")
	h.hosts = append([]*Host{
		{Host: Hosts[0].Host, format: &format{stores: func(string, config.Env) []*Store { panic("in finding") }}},
		{Host: Hosts[0].Host, format: &format{stores: oneStore(func(*Store) { panic("in listing") })}},
	}, Hosts...)
	sources, problems := h.sources()
	if len(sources) != 1 || fmt.Sprint(problems) != "[a fault in smol: in finding a fault in smol: in listing]" {
		t.Errorf("%d sources; problems: %v", len(sources), problems)
	}
}
