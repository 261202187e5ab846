package main

import (
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"smol/internal/secrets"
	"smol/internal/text"
)

// secretsSuite redacts the text files under some folders, and counts the lines that the rules alter.
func secretsSuite(flags *flag.FlagSet) func(*bench) error {
	show := flags.Bool("show", false, "print each altered line, to tell the real keys from the false alarms")
	return func(*bench) error {
		folders := flags.Args()
		if len(folders) == 0 {
			root, err := exec.Command("go", "env", "GOROOT").Output()
			if err != nil {
				return err
			}
			folders = []string{filepath.Join(strings.TrimSpace(string(root)), "src")}
		}
		results := make([]redaction, len(folders))
		for i, folder := range folders {
			results[i].show = *show
			if err := filepath.WalkDir(folder, results[i].addFile); err != nil {
				return err
			}
		}
		table("folder", "lines", "altered", "in 10,000", "MB/s")
		for i, r := range results {
			row(folders[i], r.lines, r.altered, 1e4*float64(r.altered)/float64(r.lines), float64(r.bytes)/1e6/r.took.Seconds())
		}
		return nil
	}
}

// redaction is what the rules did to one folder.
type redaction struct {
	show                  bool
	bytes, lines, altered int
	took                  time.Duration
}

func (r *redaction) addFile(path string, entry fs.DirEntry, err error) error {
	if err != nil || !entry.Type().IsRegular() {
		return err
	}
	data, err := os.ReadFile(path)
	source := string(data)
	if err != nil || strings.Contains(source, "\x00") {
		return err
	}
	began := time.Now()
	redacted := secrets.Redact(source)
	r.took += time.Since(began)
	r.bytes += len(source)
	r.lines += strings.Count(source, "\n")
	if redacted == source {
		return nil
	}
	// The body of a private key becomes one line, and so counts once.
	for line := range strings.Lines(redacted) {
		if strings.Contains(line, secrets.Mark) && !strings.Contains(source, line) {
			r.altered++
			if r.show {
				fmt.Printf("%s: %s\n", path, text.Clip(text.OneLine(line), 160))
			}
		}
	}
	return nil
}
