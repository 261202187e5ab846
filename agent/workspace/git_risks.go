package workspace

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"smol/internal/disk"
	"smol/internal/project"
	"smol/internal/text"
)

// A risk is a file or folder by which git could run a program.
type risk struct{ path, cause string }

// programKeys are the settings that name a program or lead to more settings, without their subsection.
var programKeys = strings.Fields(`
	*.*cmd *.*command *.*program *.*helper *.*editor *.*pager *.*hook *.*tool *.path *.driver *.browser *.viewer
	core.fsmonitor core.hookspath core.askpass core.gitproxy init.templatedir
	pager.* filter.* sendemail.smtpserver instaweb.httpd imap.tunnel
	diff.external diff.textconv interactive.difffilter remote.uploadpack remote.receivepack remote.vcs`)

// programAlias matches an alias that is a shell command, or that hands git a program or a setting.
var programAlias = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\W|[\s"'\\](-\w*[xcuO]|--(ex|\S*(pack|cmd|config|filter|pager|tool|template)))|\b(run|foreach|config)\b`)
})

// risks lists what would make git run a program in a repository.
func (g *gitGuard) risks(r *repository) (found []risk) {
	if !r.identity.IsDir() {
		if takesDetour(r.git) {
			return []risk{{r.git, "it leads git by a way that a later command could change"}}
		}
		if target := gitDir(r.git); !g.isSafeTarget(target) {
			return []risk{{r.git, "it leads git to " + target}}
		}
		return nil
	}
	dirs := gitDirsIn(r.git)
	for _, dir := range dirs {
		if resolve(dir) != dir {
			found = append(found, risk{dir, "it is a link"})
			continue
		}
		for _, check := range []risk{
			{"hooks", activeHooks(filepath.Join(dir, "hooks"))},
			{"config", g.programSettings(filepath.Join(dir, "config"))},
			{"config.worktree", g.programSettings(filepath.Join(dir, "config.worktree"))},
			{"commondir", foreignCommonDir(dir, dirs)},
		} {
			if check.cause != "" {
				found = append(found, risk{filepath.Join(dir, check.path), check.cause})
			}
		}
	}
	return found
}

// takesDetour reports whether the path in a .git file passes a link, or enters a folder and leaves it again. Git writes neither.
func takesDetour(git string) bool {
	target, isPointer := project.GitPointer(git)
	if !isPointer {
		return false
	}
	written := strings.TrimPrefix(target, filepath.Dir(git)+"/")
	return written != filepath.Clean(written) || resolve(target) != filepath.Clean(target)
}

// isSafeTarget reports whether a .git file leads to a place that no sandboxed command can have prepared, or to one that is checked.
func (g *gitGuard) isSafeTarget(target string) bool {
	if !inside(target, g.root) {
		return !inside(target, g.writable()...) && !strings.Contains(target, scratchPrefix) && !inSharedTemp(target, g.env.Home)
	}
	return slices.ContainsFunc(g.known, func(r *repository) bool {
		return r.identity.IsDir() && slices.Contains(gitDirsIn(r.git), target)
	})
}

// gitDirsIn returns a git folder, those of its worktrees and submodules, and any link in their place.
func gitDirsIn(dir string) []string {
	dirs := []string{dir}
	for _, name := range []string{"worktrees", "modules"} {
		_ = filepath.WalkDir(filepath.Join(dir, name), func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err == nil && entry.Type() == fs.ModeSymlink && !strings.Contains(entry.Name(), asideSuffix):
				dirs = append(dirs, path)
			case err == nil && entry.IsDir() && disk.Exists(filepath.Join(path, "HEAD")):
				dirs = append(dirs, gitDirsIn(path)...)
				return fs.SkipDir
			}
			return nil // Most repositories have neither folder.
		})
	}
	return dirs
}

// The three checks below return the cause of a risk, or nothing.

func activeHooks(folder string) string {
	if resolve(folder) != folder {
		return "it is a link"
	}
	hooks, err := os.ReadDir(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "it cannot be listed"
	}
	var active []string
	for _, hook := range hooks {
		if !strings.HasSuffix(hook.Name(), ".sample") {
			active = append(active, hook.Name())
		}
	}
	if len(active) == 0 {
		return ""
	}
	return "it holds " + strings.Join(active, ", ")
}

func (g *gitGuard) programSettings(file string) string {
	info, err := os.Lstat(file)
	if errors.Is(err, fs.ErrNotExist) {
		return ""
	}
	if err != nil || !info.Mode().IsRegular() {
		return "it is no ordinary file"
	}
	out, err := project.Git(context.Background(), g.env, filepath.VolumeName(file)+"/", "config", "--file", file, "--list", "-z")
	if err != nil {
		return "it cannot be read"
	}
	var settings []string
	for setting := range strings.SplitSeq(string(out), "\x00") {
		if key, value, _ := strings.Cut(setting, "\n"); namesProgram(key, value) {
			settings = append(settings, key+" = "+text.Clip(value, 200))
		}
	}
	if len(settings) == 0 {
		return ""
	}
	return "it sets " + strings.Join(settings, ", ")
}

func namesProgram(key, value string) bool {
	section, _, _ := strings.Cut(key, ".")
	switch {
	case value == "" || value == "true" || value == "false":
		return false
	case section == "alias":
		return programAlias().MatchString(value)
	case section == "submodule":
		return strings.HasPrefix(value, "!")
	case key == "protocol.allow" || key == "protocol.ext.allow": // An ext:: URL is a command.
		return value != "never"
	}
	return slices.ContainsFunc(programKeys, func(pattern string) bool {
		matches, _ := path.Match(pattern, section+path.Ext(key)) // The patterns are ours.
		return matches
	})
}

func foreignCommonDir(dir string, own []string) string {
	file := filepath.Join(dir, "commondir")
	if !disk.Exists(file) {
		return ""
	}
	target, ok := project.GitPointer(file)
	if !ok || resolve(file) != file || !slices.Contains(own, resolve(target)) {
		return "it leads git to another repository's settings"
	}
	return ""
}
