//go:build !windows

package program

import "os/exec"

func passThroughCmd(*exec.Cmd, string) {}
