//go:build !windows

package safefile

import "os"

func link(dir *os.Root, target, name string) error { return dir.Symlink(target, name) }
