package workspace

import (
	"fmt"
	"os"
	"slices"
	"sync"
)

// scratchPrefix begins the name of the sandbox's temporary folder.
const scratchPrefix = "smol-agent-scratch-"

// jobs keeps track of a workspace's commands, and sees that neither they nor their temporary folder outlive the agent.
type jobs struct {
	tempDir string // where to make the scratch folder; empty for the system's

	preparing  sync.Once
	scratch    string // the sandbox's temporary folder
	scratchErr error
	watchdog   *watchdog

	mu         sync.Mutex
	running    []*Job
	background []*Job // also those that have ended; a job's ID is its place here
	changed    func(running []*Job)
}

// OnJobs has changed called with the running background jobs whenever one starts or ends. It must not call w.
func (w *Workspace) OnJobs(changed func(running []*Job)) { w.jobs.changed = changed }

// Job returns the background job with that id.
func (w *Workspace) Job(id int) (*Job, error) {
	all := w.Jobs()
	if id < 1 || id > len(all) {
		return nil, fmt.Errorf("there is no job %d; jobs end when the agent does", id)
	}
	return all[id-1], nil
}

// Jobs returns the background jobs, also those that have ended.
func (w *Workspace) Jobs() []*Job {
	w.jobs.mu.Lock()
	defer w.jobs.mu.Unlock()
	return slices.Clone(w.jobs.background)
}

// prepare makes the scratch folder and starts the watchdog, once.
func (j *jobs) prepare() error {
	j.preparing.Do(func() {
		j.scratch, j.scratchErr = os.MkdirTemp(j.tempDir, scratchPrefix)
		if j.scratchErr == nil {
			j.scratch = resolve(j.scratch)
		}
		j.watchdog = startWatchdog(j.scratch)
	})
	return j.scratchErr
}

func (j *jobs) add(job *Job, background bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if background {
		j.background = append(j.background, job)
		job.ID = len(j.background)
	}
	j.running = append(j.running, job)
	j.report(job)
}

func (j *jobs) remove(job *Job) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.running = slices.DeleteFunc(j.running, func(other *Job) bool { return other == job })
	j.report(job)
}

// report needs j.mu held.
func (j *jobs) report(job *Job) {
	j.watchdog.watch(j.running)
	if job.ID > 0 && j.changed != nil {
		j.changed(slices.DeleteFunc(slices.Clone(j.running), func(job *Job) bool { return job.ID == 0 }))
	}
}

func (j *jobs) close() {
	j.mu.Lock()
	running := slices.Clone(j.running)
	j.mu.Unlock()
	for _, job := range running {
		job.Stop()
	}
	_ = os.RemoveAll(j.scratch) // What a command made undeletable is left to the system.
	j.watchdog.close()
}
