package textfile_test

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"smol/internal/textfile"
)

func TestAnAppendKeepsEveryOtherByte(t *testing.T) {
	for name, c := range map[string]struct{ saved, want string }{
		"new":        {"", "b\n"},
		"CRLF":       {"a\r\n", "a\r\nb\r\n"},
		"CR":         {"a\r", "a\rb\r"},
		"mostly LF":  {"a\r\na\na\n", "a\r\na\na\nb\n"},
		"mark":       {"\ufeffa\n", "\ufeffa\nb\n"},
		"Latin-1":    {"caf\xe9\n", "caf\xe9\nb\n"},
		"UTF-16":     {"\xff\xfea\x00\n\x00", "\xff\xfea\x00\n\x00b\x00\n\x00"},
		"big-endian": {"\xfe\xff\x00a\x00\n", "\xfe\xff\x00a\x00\n\x00b\x00\n"},
	} {
		file := textfile.Parse([]byte(c.saved))
		if got, err := file.Encode(file.Text + file.Native("b\n")); err != nil || string(got) != c.want {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestDecodeGuessesNothing(t *testing.T) {
	if got := textfile.Decode([]byte("\ufeffna\xefve")); got != "na\xefve" {
		t.Errorf("got %q", got)
	}
}

func TestAnEditThatWouldDamageIsRefused(t *testing.T) {
	for saved, cause := range map[string]string{"\xff\xfea\x00\x00\xd8": "damaged UTF-16", "caf\xe9": "not UTF-8"} {
		file := textfile.Parse([]byte(saved))
		if _, err := file.Encode(file.Text + "é"); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v", saved, err)
		}
	}
}

func TestUneditedTextGivesItsBytesBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		mark := rapid.SampledFrom([]string{"", "\ufeff", "\xff\xfe", "\xfe\xff"}).Draw(t, "mark")
		saved := append([]byte(mark), rapid.SliceOf(rapid.Byte()).Draw(t, "content")...)
		file := textfile.Parse(saved)
		if got, err := file.Encode(file.Text); err == nil && !bytes.Equal(got, saved) {
			t.Fatalf("%q became %q", saved, got)
		}
	})
}

func TestReadIsBounded(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a")
	if err := os.WriteFile(path, []byte("\ufeffa"), 0o600); err != nil {
		t.Fatal(err)
	}
	if got, err := textfile.Read(path, 4); got != "a" || err != nil {
		t.Errorf("at the limit: %q, %v", got, err)
	}
	if _, err := textfile.Read(path, 3); !errors.Is(err, textfile.ErrTooLarge) || !strings.Contains(err.Error(), path) {
		t.Errorf("over the limit: %v", err)
	}
	if _, err := textfile.Read(filepath.Dir(path), 1<<20); !errors.Is(err, textfile.ErrNotFile) {
		t.Errorf("a folder: %v", err)
	}
}

func TestLineReaderGivesEachLineOrItsEnds(t *testing.T) {
	const limit = 40
	rapid.Check(t, func(t *rapid.T) {
		source := strings.Join(rapid.SliceOf(rapid.StringMatching(`[a-z]{0,90}`)).Draw(t, "lines"), "\n")
		reader := textfile.NewLineReader(bufio.NewReaderSize(strings.NewReader(source), 16), limit)
		for want := range strings.Lines(source) {
			got, err := reader.Next()
			if errors.Is(err, textfile.ErrLongLine) != (len(strings.TrimSpace(want)) > limit) {
				t.Fatalf("%q: %v", want, err)
			}
			if errors.Is(err, textfile.ErrLongLine) {
				head := string(got)
				got, err = reader.SkipRest()
				if !strings.HasPrefix(want, head) || len(got) < 16 || !strings.HasSuffix(want, string(got)) {
					t.Fatalf("%q gave the ends %q and %q", want, head, got)
				}
			} else if string(got) != want {
				t.Fatalf("got %q, want %q", got, want)
			}
			if errors.Is(err, io.EOF) == strings.HasSuffix(want, "\n") {
				t.Fatalf("%q: %v", want, err)
			}
		}
		if reader.Offset != int64(len(source)) {
			t.Fatalf("offset %d of %d", reader.Offset, len(source))
		}
	})
}

func TestDecodeJSON(t *testing.T) {
	for source, cause := range map[string]string{
		"// nothing\r":                     "",
		`{"names": ["a",], /* ok */} // x`: "",
		"{\"names\": [],\n\"Names\": []}":  `line 2 gives "names" a second time`,
		"{\"names\": [\"caf\xe9\"]}":       "line 1 is not UTF-8",
		`{"name": []}`:                     `unknown field "name"`,
		`{"names": 1}`:                     `"names" cannot be a JSON number`,
		`[]`:                               "expected an object",
	} {
		var v struct {
			Names []string `json:"names"`
		}
		err := textfile.DecodeJSONStrict(source, &v)
		if (err == nil) != (cause == "") || err != nil && !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v", source, err)
		}
	}
}
