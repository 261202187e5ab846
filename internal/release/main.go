// Command release builds an archive of both programs for each platform, with
// the manual and the licences, and a file of their checksums.
//
//	go run ./internal/release [-version 1.2.3] [-out dist] [OS/ARCH ...]
package main

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"smol/internal/config"
)

var platforms = []string{"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64", "windows/arm64"}

func main() {
	log.SetFlags(0)
	version := flag.String("version", config.Version, "the release's number")
	out := flag.String("out", "dist", "the folder for the archives")
	flag.Parse()
	if flag.NArg() > 0 {
		platforms = flag.Args()
	}
	if err := release(*version, *out); err != nil {
		log.Fatal("release: ", err)
	}
}

func release(version, out string) error {
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	var sums strings.Builder
	for _, platform := range platforms {
		name, data, err := build(version, platform)
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		if err := os.WriteFile(filepath.Join(out, name), data, 0o644); err != nil {
			return err
		}
		fmt.Println(filepath.Join(out, name))
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(data), name)
	}
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), []byte(sums.String()), 0o644)
}

// build returns the name and the bytes of one platform's archive.
func build(version, platform string) (string, []byte, error) {
	stage, err := os.MkdirTemp("", "smol-release-")
	if err != nil {
		return "", nil, err
	}
	defer os.RemoveAll(stage)
	goos, goarch, _ := strings.Cut(platform, "/")
	name := fmt.Sprintf("smol_%s_%s_%s", version, goos, goarch)
	dir := filepath.Join(stage, name)
	target := toolchain{"CGO_ENABLED=0", "GOOS=" + goos, "GOARCH=" + goarch}

	if err := addDocuments(dir, target); err != nil {
		return "", nil, err
	}
	linkFlags := "-ldflags=-s -w -X smol/internal/config.Version=" + version
	if _, err := target.run("build", "-trimpath", linkFlags, "-o", dir, "./cmd/..."); err != nil {
		return "", nil, err
	}
	if goos == "windows" {
		data, err := zipped(os.DirFS(stage))
		return name + ".zip", data, err
	}
	data, err := tarred(os.DirFS(stage))
	return name + ".tar.gz", data, err
}

// toolchain is the go command, with variables that choose a platform.
type toolchain []string

func (t toolchain) run(args ...string) (string, error) {
	cmd := exec.Command("go", args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), t...), os.Stderr
	out, err := cmd.Output()
	return strings.TrimSpace(string(out)), err
}
