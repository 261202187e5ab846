package ingest

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"smol/internal/config"
	"smol/internal/disk"
	"smol/internal/safefile"
	"smol/internal/textfile"
	"smol/sessions/store"
	"smol/sessions/transcript"
)

// The summary is a small file beside the archive, from which a session's start learns of its project's
// past without opening the database. After its first line it has one for each session, the latest first:
//
//	START <tab> HOST <tab> "FOLDER" <tab> DETAILS
//
// Only the latest sessions of a host in a folder have details, in JSON.
const (
	summaryName = "sessions.summary"
	maxSummary  = 64 << 20
	// detailed is how many those are. The very latest may be the one that asks.
	detailed = 2
)

// summaryHead is the first line. A summary also vouches that the archive can be read without being migrated.
var summaryHead = fmt.Sprintf("smol summary 1, format %d, index %d\n", store.Format, store.IndexVersion)

// A Latest describes a project's last session.
type Latest struct {
	ID     string    `json:"id"`
	Host   string    `json:"host"`
	Time   time.Time `json:"time"`
	Branch string    `json:"branch,omitempty"`
	Asked  string    `json:"asked"`
	// Source names its transcript, if that was still in its host's store.
	Source string `json:"source,omitempty"`
}

// A Summary says what the archive held of one project when it was last written.
type Summary struct {
	Sessions int
	Latest   Latest // zero if there are no sessions
}

func hasSummary(env config.Env) bool {
	file, err := os.OpenFile(env.Data(summaryName), textfile.ReadOnly, 0)
	if err != nil {
		return false
	}
	defer file.Close()
	head := make([]byte, len(summaryHead))
	_, err = io.ReadFull(file, head)
	return err == nil && string(head) == summaryHead
}

// dropSummary deletes the summary before a session is hidden or forgotten, so that a kill leaves none that names it.
func (r *run) dropSummary(context.Context) (err error) {
	hides := slices.ContainsFunc(r.plan.missing, func(t store.Transcript) bool { return t.State == store.Hidden })
	if r.task.change == nil && !hides {
		return nil
	}
	env := r.ingester.env
	entries, err := os.ReadDir(env.Data())
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), summaryName) { // A write that was killed leaves a temporary file.
			err = errors.Join(err, os.Remove(env.Data(entry.Name())))
		}
	}
	return err
}

func (r *run) summarise(ctx context.Context) error {
	catalog, err := r.ingester.store.Catalog(context.WithoutCancel(ctx))
	if err != nil {
		return err
	}
	dir, err := os.OpenRoot(r.ingester.env.Data())
	if err != nil {
		return err
	}
	defer dir.Close()
	return safefile.WriteGenerated(dir, summaryName, encodeSummary(catalog.Sessions, r.plan.listed), 0o600)
}

// encodeSummary takes the names of the sources that are in the stores, by their keys.
func encodeSummary(sessions []*store.Session, sources map[string]string) []byte {
	summary := bytes.NewBufferString(summaryHead)
	seen := map[[2]string]int{}
	for _, s := range sessions {
		if s.Hidden {
			continue
		}
		var details []byte
		place := [2]string{s.Host, s.Project}
		seen[place]++
		if seen[place] <= detailed {
			main := s.Transcripts[0]
			// Encoding fails only for a year outside 0 to 9999, and the session then has no details.
			details, _ = json.Marshal(Latest{s.ID, s.Host, s.Time, main.Branch, main.FirstPrompt, sources[main.SourceKey]})
		}
		fmt.Fprintf(summary, "%d\t%s\t%q\t%s\n", s.Started, s.Host, s.Project, details)
	}
	return summary.Bytes()
}

// ReadSummary returns what the archive holds of the project at root, without the session that asks.
// Exclusions and deletions hold as they are now. If there is any doubt, the project has no sessions.
func ReadSummary(env config.Env, root, asker string) (summary Summary) {
	data, err := textfile.ReadBytes(env.Data(summaryName), maxSummary)
	lines, isCurrent := strings.CutPrefix(string(data), summaryHead)
	if err != nil || !isCurrent {
		return summary
	}
	if _, err := os.Stat(store.New(env.Data()).Path()); err != nil {
		return summary
	}
	settings, err := LoadSettings(env)
	if err != nil {
		return summary
	}
	isHere := settings.Scope(root)
	excluded := map[[2]string]bool{} // Within one project, a folder's names do not depend on the time.
	for line := range strings.Lines(lines) {
		s, details := decodeSummaryLine(line)
		if s.Project == "" || !isHere(&s) {
			continue
		}
		place := [2]string{s.Host, s.Project}
		if _, known := excluded[place]; !known {
			excluded[place] = settings.Excludes(&store.Transcript{Host: s.Host, Project: s.Project, Totals: store.Totals{Started: s.Started}})
		}
		if !excluded[place] {
			summary.add(details, func(l Latest) bool { return l.ID == asker || settings.hasLeftItsStore(env, l) })
		}
	}
	return summary
}

// decodeSummaryLine gives a session with no project for a damaged line.
func decodeSummaryLine(line string) (s store.Session, details string) {
	started, line, _ := strings.Cut(line, "\t")
	s.Host, line, _ = strings.Cut(line, "\t")
	folder, details, _ := strings.Cut(line, "\t")
	s.Started, _ = strconv.ParseInt(started, 10, 64)
	s.Project, _ = strconv.Unquote(folder)
	return s, details
}

func (s *Summary) add(details string, isLeftOut func(Latest) bool) {
	if s.Sessions == 0 {
		var latest Latest
		if json.Unmarshal([]byte(details), &latest) == nil && isLeftOut(latest) {
			return
		}
		s.Latest = latest
	}
	s.Sessions++
}

// hasLeftItsStore reports whether the user may have deleted a session since the summary was written.
// Only a session that has no file of its own takes a listing of its host's stores.
func (s *Settings) hasLeftItsStore(env config.Env, session Latest) bool {
	if session.Source == "" || disk.Exists(session.Source) {
		return false
	}
	for _, from := range s.hostStores(env) {
		if from.Host.Name != session.Host {
			continue
		}
		sources, _ := from.List() // A session that cannot be seen is not quoted.
		from.Close()
		if slices.ContainsFunc(sources, func(source transcript.Source) bool { return source.Name == session.Source }) {
			return false
		}
	}
	return true
}
