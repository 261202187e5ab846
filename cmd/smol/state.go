package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"smol/install"
	"smol/internal/config"
	"smol/internal/project"
	"smol/internal/text"
	"smol/memory"
	"smol/memory/plans"
	"smol/sessions"
)

var memoryOwners = map[memory.Target]string{memory.User: "you", memory.Project: "this project", memory.Global: "every project"}

// showState is smol with no command: what it knows of the project, or outside one of all.
func showState(cmd *cobra.Command, env config.Env) (err error) {
	p, _ := project.NewFinder(env, "").Resolve("") // Outside a project its root is empty.
	archive := sessions.New(env)
	defer func() { err = errors.Join(err, archive.Close()) }()
	paint := painter(env, cmd)
	var out strings.Builder
	line := func(label, value string) {
		fmt.Fprintf(&out, "%s%s\n", paint(dim, fmt.Sprintf("%-10s", label)), text.Printable(value))
	}

	line("Project", cmp.Or(env.Tilde(p.Root), "none here; these are the sessions of all"))
	overview, err := archive.Overview(cmd.Context(), p.Root)
	if overview.Sessions == 0 && archive.Excludes(p.Root) {
		line("Sessions", wordExcluded(env))
	} else {
		line("Sessions", wordSessions(overview, err))
	}
	if last := archive.Summary(p.Root, "").Latest; p.Root != "" && last.ID != "" {
		line("Last", fmt.Sprintf("%s, %s: %s", last.Time.In(env.Now().Location()).Format(time.DateOnly), last.Host, text.Clip(last.Asked, 70)))
	}
	if overview.Recent > 0 {
		line("Recall", wordRecall(overview))
	}
	remembered, entries := wordMemory(cmd, memory.Open(env, p))
	line("Memory", remembered)
	if p.Root != "" {
		line("Plan", wordPlan(plans.Open(env, p.Root)))
	}
	out.WriteString("\n")
	if entries == 0 && overview.Sessions > 1 && p.Root != "" {
		out.WriteString("/smol-learn, in your agent, fills the memory from these sessions.\n")
	}
	if !install.InAnyHost(env, p.Root) {
		out.WriteString("smol install plugs smol into your agents.\n")
	}
	out.WriteString("smol --help lists the commands.\n")
	_, err = fmt.Fprint(cmd.OutOrStdout(), out.String())
	return err
}

func wordSessions(o sessions.Overview, err error) string {
	switch {
	case err != nil:
		return "unreadable: " + err.Error()
	case o.Gaps.Waiting > 0:
		return fmt.Sprintf("%d so far; smol sessions index reads the rest", o.Sessions)
	case o.Sessions == 0:
		return "none yet"
	}
	return fmt.Sprintf("%d (%s)", o.Sessions, wordHosts(o.ByHost))
}

func wordExcluded(env config.Env) string {
	return "excluded by " + env.Tilde(env.Data("config.json"))
}

// wordHosts lists each host with its count, the busiest first.
func wordHosts(sessionsOf map[string]int) string {
	var counts []string
	busiestFirst := func(a, b string) int { return cmp.Or(sessionsOf[b]-sessionsOf[a], cmp.Compare(a, b)) }
	for _, host := range slices.SortedFunc(maps.Keys(sessionsOf), busiestFirst) {
		counts = append(counts, fmt.Sprintf("%s %d", host, sessionsOf[host]))
	}
	return strings.Join(counts, ", ")
}

func wordRecall(o sessions.Overview) string {
	lately := fmt.Sprintf("%s in the last %d days", text.Count(o.Recent, "session"), sessions.LatelyDays)
	if o.Searches == 0 {
		return "none of " + lately + " searched the past"
	}
	return fmt.Sprintf("%d of %s searched the past, %s in all", o.Searching, lately, text.Count(o.Searches, "time"))
}

func wordMemory(cmd *cobra.Command, m memory.Memory) (worded string, total int) {
	var counts []string
	for _, target := range m.Targets() {
		entries, err := m.Entries(cmd.Context(), target)
		if err != nil {
			counts = append(counts, "unreadable: "+err.Error())
		} else if len(entries) > 0 {
			counts = append(counts, text.Count(len(entries), "entry")+" about "+memoryOwners[target])
		}
		total += len(entries)
	}
	return cmp.Or(strings.Join(counts, ", "), "empty"), total
}

func wordPlan(all plans.Plans) string {
	plan, isOpen := all.Current()
	if !isOpen {
		return "none open"
	}
	return fmt.Sprintf("%s, %d of %d done", text.OneLine(plan.Topic), plan.Done, plan.Total)
}
