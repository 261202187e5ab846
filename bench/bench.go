package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// bench is what the suites share.
type bench struct {
	scratch string
}

func newBench() (*bench, error) {
	scratch, err := os.MkdirTemp("", "smol-bench-")
	return &bench{scratch}, err
}

// program builds smol or smol-agent as it is released, once, and returns its path.
func (b *bench) program(name string) (string, error) {
	path := filepath.Join(b.scratch, "bin", name)
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	build := exec.Command("go", "build", "-o", path, "smol/cmd/"+name)
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building %s: %w\n%s", name, err, out)
	}
	return path, nil
}

// folder makes a new scratch folder.
func (b *bench) folder() (string, error) { return os.MkdirTemp(b.scratch, "") }

// workplace makes an empty home and an empty project.
func (b *bench) workplace() (home, project string, err error) {
	if home, err = b.folder(); err != nil {
		return "", "", err
	}
	project = filepath.Join(home, "shop")
	return home, project, os.MkdirAll(filepath.Join(project, ".smol"), 0o700)
}

// createFile writes a file, and the folders above it.
func createFile(path, content string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(content), 0o600)
}

// npmPeer returns the path of a file under $SMOL_TEST_NODE_MODULES, or "" if that peer is not installed.
func npmPeer(file string) string {
	root := os.Getenv("SMOL_TEST_NODE_MODULES")
	path := filepath.Join(root, file)
	if _, err := os.Stat(path); root == "" || err != nil {
		fmt.Printf("Left out: %s is not under $SMOL_TEST_NODE_MODULES.\n", file)
		return ""
	}
	return path
}

// command runs argv in dir with a scratch home and no other variable but PATH. Append to its Env for more.
func command(home, dir string, argv ...string) *exec.Cmd {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = dir, []string{"HOME=" + home, "PATH=" + os.Getenv("PATH")}
	return cmd
}

// cost is what one run of a program took.
type cost struct {
	wall, cpu time.Duration
	peakMB    float64
	output    string
}

// timeCommand runs cmd to its end. Memory is sampled every 5 ms, so a shorter run shows none.
func timeCommand(cmd *exec.Cmd) (c cost, err error) {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	began := time.Now()
	if err := cmd.Start(); err != nil {
		return c, err
	}
	done := make(chan error)
	go func() { done <- cmd.Wait() }()
	for tick := time.Tick(5 * time.Millisecond); ; {
		select {
		case <-tick:
			c.peakMB = max(c.peakMB, peakMB(cmd.Process.Pid))
		case err := <-done:
			c.wall, c.output = time.Since(began), stdout.String()
			c.cpu = cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
			if err != nil {
				return c, fmt.Errorf("%s: %w\n%s%s", cmd, err, &stdout, &stderr)
			}
			return c, nil
		}
	}
}

// peakMB returns the most resident memory that a running process has had, where /proc tells.
func peakMB(pid int) float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, field, _ := strings.Cut(string(status), "VmHWM:")
	var kb float64
	_, _ = fmt.Sscan(field, &kb)
	return kb / 1024
}

// times are the durations of repeated runs.
type times []time.Duration

// repeat times n runs of f.
func repeat(n int, f func(i int) error) (times, error) {
	var all times
	for i := range n {
		began := time.Now()
		if err := f(i); err != nil {
			return nil, err
		}
		all = append(all, time.Since(began))
	}
	return all, nil
}

func (t times) percentile(p int) time.Duration {
	return slices.Sorted(slices.Values(t))[min(len(t)-1, len(t)*p/100)]
}

func (t times) median() time.Duration { return t.percentile(50) }

// table prints the head of a Markdown table, and row one of its rows.
func table(columns ...string) {
	fmt.Printf("\n| %s |\n|%s\n", strings.Join(columns, " | "), strings.Repeat("---|", len(columns)))
}

func row(cells ...any) {
	for _, cell := range cells {
		switch v := cell.(type) {
		case time.Duration:
			fmt.Printf("| %.2f ms ", v.Seconds()*1000)
		case float64:
			fmt.Printf("| %.2f ", v)
		default:
			fmt.Printf("| %v ", v)
		}
	}
	fmt.Println("|")
}

// ratio words how many times a peer's figure is ours.
func ratio[T time.Duration | float64](peer, ours T) string {
	return fmt.Sprintf("%.1f×", float64(peer)/float64(ours))
}
