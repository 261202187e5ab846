package main

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
)

// A limit on the size of files stands for a full disk. Each one stops the migration at a later write.
func TestTheArchiveMigratesWholeOnceItsDiskHasRoom(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it needs ulimit")
	}
	home, dir := released(t, "0.1.0")
	want, err := shell(t, home, dir, "smol sessions show 464749cf && smol sessions list").CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, want)
	}
	home, dir = released(t, "0.1.0")
	failures := 0
	for blocks := 16; blocks <= 1024; blocks += blocks / 2 {
		out, err := shell(t, home, dir, fmt.Sprintf("ulimit -f %d && smol sessions index", blocks)).CombinedOutput()
		if err == nil {
			break
		}
		failures++
		if !strings.Contains(string(out), "nothing in it was lost") {
			t.Errorf("with %d blocks: %v: %s", blocks, err, out)
		}
	}
	got, err := shell(t, home, dir, "smol sessions show 464749cf && smol sessions list").CombinedOutput()
	if failures < 2 || err != nil || string(got) != string(want) {
		t.Errorf("after %d failures (%v):\n%s\nwant:\n%s", failures, err, got, want)
	}
}
