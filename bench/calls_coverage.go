package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// untimed is what the suite leaves out on purpose.
var untimed = []string{
	"smol serve", "smol call", // every action goes through them
	"smol help", "smol completion",
	"web_search read",        // it fetches only from public addresses
	"session_search project", // the working folder is the project
}

// checkCoverage names whatever smol offers and the suite does not time.
func (w *workload) checkCoverage(server *stdioServer) error {
	commands, commandsErr := w.offeredCommands()
	resources, resourcesErr := offeredResources(server)
	if err := cmp.Or(commandsErr, resourcesErr); err != nil {
		return err
	}
	covered := slices.Concat(untimed, w.timed())
	offered := slices.Concat(offeredActions(server), resources, commands)
	missing := slices.DeleteFunc(offered, func(name string) bool { return slices.Contains(covered, name) })
	if len(missing) > 0 {
		return fmt.Errorf("no step times %s; add one to calls_steps.go or calls_commands.go", strings.Join(missing, ", "))
	}
	return nil
}

func (w *workload) timed() (names []string) {
	for _, step := range w.steps(0) {
		if name, found := step.args["action"]; found {
			names = append(names, fmt.Sprint(step.tool, " ", name))
			continue
		}
		for argument := range step.args {
			names = append(names, step.tool+" "+argument)
		}
	}
	for _, step := range w.resources(0) {
		names = append(names, "smol://"+step.name)
	}
	for _, step := range w.commands(0) {
		line := "smol"
		for _, word := range step.args() {
			line += " " + word
			names = append(names, line)
		}
	}
	return names
}

// offeredActions lists each tool's actions. A tool that has none does what its arguments say, so those are listed.
func offeredActions(server *stdioServer) (names []string) {
	for _, tool := range server.list.Get("result.tools").Array() {
		actions := tool.Get("inputSchema.properties.action.enum")
		if !actions.Exists() {
			actions = tool.Get("inputSchema.properties.@keys")
		}
		for _, name := range actions.Array() {
			names = append(names, tool.Get("name").Str+" "+name.Str)
		}
	}
	return names
}

// offeredResources lists the resources' URIs, each up to its first variable.
func offeredResources(server *stdioServer) (names []string, err error) {
	fixed, fixedErr := server.request("resources/list", struct{}{})
	templates, templatesErr := server.request("resources/templates/list", struct{}{})
	uris := slices.Concat(fixed.Get("result.resources.#.uri").Array(), templates.Get("result.resourceTemplates.#.uriTemplate").Array())
	for _, uri := range uris {
		name, _, _ := strings.Cut(uri.Str, "{")
		names = append(names, name)
	}
	return names, cmp.Or(fixedErr, templatesErr)
}

// offeredCommands lists the commands at every depth below parent, by asking as a shell's completion does.
func (w *workload) offeredCommands(parent ...string) (names []string, err error) {
	completions, err := w.run(slices.Concat([]string{"__complete"}, parent, []string{""})...)
	if err != nil {
		return nil, err
	}
	for line := range strings.Lines(completions.output) {
		word, _, isCommand := strings.Cut(line, "\t")
		path := append(slices.Clip(parent), word)
		name := "smol " + strings.Join(path, " ")
		if !isCommand || slices.Contains(untimed, name) {
			continue
		}
		below, err := w.offeredCommands(path...)
		if err != nil {
			return nil, err
		}
		names = slices.Concat(names, []string{name}, below)
	}
	return names, nil
}
