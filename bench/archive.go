package main

import (
	"flag"
	"os"
	"path/filepath"
)

// archiveSuite times the work that takes a whole archive: a first index, a rebuild and, given an
// earlier release, that release's first index and the upgrade from it.
func archiveSuite(flags *flag.FlagSet) func(*bench) error {
	size := flags.Int64("size", 200, "megabytes of history to generate")
	history := flags.String("history", "", "a home `folder` with a real Claude Code history, to use instead")
	earlier := flags.String("earlier", "", "the `path` of an earlier release's smol")
	return func(b *bench) error {
		smol, err := b.program("smol")
		if err != nil {
			return err
		}
		home, err := b.folder()
		if err != nil {
			return err
		}
		if *history != "" {
			err = os.CopyFS(filepath.Join(home, ".claude"), os.DirFS(filepath.Join(*history, ".claude")))
		} else {
			err = newChronicler().history(home, *size*1e6)
		}
		if err != nil {
			return err
		}
		steps := []archiveStep{
			{"first index", true, []string{smol, "sessions", "index"}},
			{"rebuild", false, []string{smol, "sessions", "index", "--rebuild"}},
		}
		if *earlier != "" {
			steps = append(steps,
				archiveStep{"first index by the earlier release", true, []string{*earlier, "sessions", "index"}},
				archiveStep{"upgrade from it", false, []string{smol, "sessions", "index"}})
		}
		table("", "s", "CPU s", "peak MB", "on disk, MB")
		for _, step := range steps {
			if err := step.measure(home); err != nil {
				return err
			}
		}
		return nil
	}
}

type archiveStep struct {
	name  string
	fresh bool // it starts without an archive
	argv  []string
}

func (s archiveStep) measure(home string) error {
	data := filepath.Join(home, ".smol")
	if s.fresh {
		if err := os.RemoveAll(data); err != nil {
			return err
		}
	}
	took, err := timeCommand(command(home, home, s.argv...))
	if err == nil {
		row(s.name, took.wall.Seconds(), took.cpu.Seconds(), took.peakMB, folderMB(data))
	}
	return err
}
