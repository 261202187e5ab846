package tui

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/styles"
	"github.com/charmbracelet/colorprofile"

	"smol/agent"
	"smol/internal/config"
)

// A palette has the keys of a theme file. Plain text keeps the terminal's own colour.
type palette map[string]string

var palettes = map[string]palette{
	"dark": {
		"accent": "#7aa2f7", "muted": "#8b93a7", "border": "#4a5168", "code": "#7dcfff", "memory": "#c9a0ff",
		"success": "#8fd18a", "warning": "#e5b567", "error": "#f7808e",
		"prompt": "#2b3045", "added": "#1d3325", "removed": "#3d2229", "syntax": "catppuccin-mocha",
	},
	"light": {
		"accent": "#1f5fd1", "muted": "#646c7a", "border": "#b9c0cc", "code": "#0b6a8a", "memory": "#8039c9",
		"success": "#17702f", "warning": "#945c00", "error": "#c01c2e",
		"prompt": "#e6ebf5", "added": "#dcf5e1", "removed": "#fde4e4", "syntax": "github",
	},
}

// A look is all that drawing needs: the screen's size and the theme.
type look struct {
	width, height int
	profile       colorprofile.Profile
	colours       palette
	problem       error // why the user's theme is not in use

	bold, accent, muted, border, memory, success, warning, failure lipgloss.Style
	prompt, added, removed                                         lipgloss.Style // backgrounds
	syntax                                                         *chroma.Style
}

func (l *look) load(env agent.Env, theme string, dark bool) {
	auto := palettes["light"]
	if dark {
		auto = palettes["dark"]
	}
	if l.colours, l.problem = palettes[theme], nil; l.colours == nil && theme != "auto" && theme != "" {
		l.colours, l.problem = readTheme(env.Data("themes", theme+".json"), auto)
	}
	if l.colours == nil {
		l.colours = auto
	}
	fore := func(name string) lipgloss.Style {
		return lipgloss.NewStyle().Foreground(lipgloss.Color(l.colours[name]))
	}
	back := func(name string) lipgloss.Style {
		if l.profile < colorprofile.TrueColor && (name != "prompt" || l.profile < colorprofile.ANSI256) {
			return lipgloss.NewStyle() // a faint tint would come out loud, or grey
		}
		return lipgloss.NewStyle().Background(lipgloss.Color(l.colours[name]))
	}
	l.bold, l.syntax = lipgloss.NewStyle().Bold(true), styles.Get(l.colours["syntax"])
	l.accent, l.muted, l.border, l.memory = fore("accent"), fore("muted"), fore("border"), fore("memory")
	l.success, l.warning, l.failure = fore("success"), fore("warning"), fore("error")
	l.prompt, l.added, l.removed = back("prompt"), back("added"), back("removed")
}

var colourForm = regexp.MustCompile(`^(#[[:xdigit:]]{3}|#[[:xdigit:]]{6}|1?\d?\d|2[0-4]\d|25[0-5])$`)

// readTheme lays a theme file over its base, which is auto unless the file names one.
func readTheme(path string, auto palette) (palette, error) {
	var file map[string]any
	if _, err := os.Stat(path); err != nil {
		return nil, fmt.Errorf("the theme cannot be read: %w; /settings picks another", err)
	} else if err := config.ReadJSON(path, &file); err != nil {
		return nil, err
	}
	colours := maps.Clone(auto)
	maps.Copy(colours, palettes[strings.TrimSpace(fmt.Sprint(file["base"]))])
	for _, key := range slices.Sorted(maps.Keys(file)) {
		value := strings.TrimSpace(fmt.Sprint(cmp.Or(file[key], "null")))
		var valid bool
		var want string
		switch {
		case key == "version":
			valid, want = value == "1", "1"
		case key == "base":
			valid, want = value == "auto" || palettes[value] != nil, "auto, dark or light"
		case key == "syntax":
			valid, want = slices.Contains(styles.Names(), value), "the name of a Chroma style, such as monokai"
		case colours[key] == "":
			return nil, fmt.Errorf("%s has the unknown key %q; use base, %s", path, key, strings.Join(slices.Sorted(maps.Keys(auto)), ", "))
		default:
			valid, want = colourForm.MatchString(value), `"#rrggbb" or a terminal colour from 0 to 255`
		}
		if colours[key] = value; !valid {
			return nil, fmt.Errorf("%s: %s cannot be %q; use %s", path, key, value, want)
		}
	}
	return colours, nil
}
