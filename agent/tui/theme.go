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

// A renderer makes lines of text. It holds all that this needs: the screen's size and the theme.
type renderer struct {
	width, height int
	profile       colorprofile.Profile
	colours       palette
	themeError    error // why the user's theme is not in use

	bold, accent, muted, border, memory, success, warning, failure lipgloss.Style
	prompt, added, removed                                         lipgloss.Style // backgrounds
	syntax                                                         *chroma.Style
}

func (r *renderer) load(env agent.Env, theme string, dark bool) {
	auto := palettes["light"]
	if dark {
		auto = palettes["dark"]
	}
	r.colours, r.themeError = palettes[theme], nil
	if r.colours == nil && theme != "auto" && theme != "" {
		r.colours, r.themeError = readTheme(env.Data("themes", theme+".json"), auto)
	}
	if r.colours == nil {
		r.colours = auto
	}
	fore := func(name string) lipgloss.Style {
		return lipgloss.NewStyle().Foreground(lipgloss.Color(r.colours[name]))
	}
	back := func(name string) lipgloss.Style {
		if r.profile < colorprofile.TrueColor && (name != "prompt" || r.profile < colorprofile.ANSI256) {
			return lipgloss.NewStyle() // a faint tint would come out loud, or grey
		}
		return lipgloss.NewStyle().Background(lipgloss.Color(r.colours[name]))
	}
	r.bold = lipgloss.NewStyle().Bold(true)
	r.syntax = styles.Get(r.colours["syntax"])
	r.accent = fore("accent")
	r.muted = fore("muted")
	r.border = fore("border")
	r.memory = fore("memory")
	r.success = fore("success")
	r.warning = fore("warning")
	r.failure = fore("error")
	r.prompt = back("prompt")
	r.added = back("added")
	r.removed = back("removed")
}

var colourForm = regexp.MustCompile(`^(#[[:xdigit:]]{3}|#[[:xdigit:]]{6}|1?\d?\d|2[0-4]\d|25[0-5])$`)

// readTheme lays a theme file over its base, which is auto unless the file names one.
func readTheme(path string, auto palette) (palette, error) {
	var file map[string]any
	if _, err := os.Stat(path); err != nil {
		return nil, fmt.Errorf("the theme cannot be read: %w; /settings picks another", err)
	}
	if err := config.ReadJSON(path, &file); err != nil {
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
			known := strings.Join(slices.Sorted(maps.Keys(auto)), ", ")
			return nil, fmt.Errorf("%s has the unknown key %q; use base, %s", path, key, known)
		default:
			valid, want = colourForm.MatchString(value), `"#rrggbb" or a terminal colour from 0 to 255`
		}
		if !valid {
			return nil, fmt.Errorf("%s: %s cannot be %q; use %s", path, key, value, want)
		}
		colours[key] = value
	}
	return colours, nil
}
