package workspace

import (
	"context"
	"strings"
	"sync"
	"time"
)

// A sharedNetwork is the loopback that sandboxed commands share with background jobs on Linux.
type sharedNetwork struct {
	mu     sync.Mutex
	holder *Job   // an idle process that keeps the network alive; nil until the first background job
	pid    string // of the process inside it; empty if it cannot be joined
}

// joinNetwork returns the words that start bwrap with a loopback and no other network.
// From the first background job on, all commands share one, so that they can reach that job.
func (w *Workspace) joinNetwork(bwrap string, background bool) []string {
	n := &w.network
	n.mu.Lock()
	defer n.mu.Unlock()
	alone := []string{bwrap, "--unshare-net"}
	if !background && n.holder == nil {
		return alone
	}
	nsenter, found := w.Program("nsenter")
	if !found {
		return alone
	}
	join := func(pid string) []string {
		return []string{nsenter, "--target", pid, "--user", "--net", "--preserve-credentials", bwrap}
	}
	if n.holder == nil {
		holder := &Job{}
		argv := []string{
			bwrap, "--unshare-user", "--unshare-net", "--die-with-parent", "--dev-bind", "/", "/",
			"/bin/sh", "-c", "echo $$; exec sleep 2147483647",
		}
		if holder.start("/", w.env.Environ("PATH"), argv) != nil {
			return alone
		}
		n.holder = holder
		if pid := firstLine(holder); try(append(join(pid), "--unshare-user", "--ro-bind", "/", "/", "/bin/sh", "-c", ":")) == nil {
			n.pid = pid
		}
	}
	// Once the holder has ended, its id could be that of a process with a real network.
	if n.pid == "" || !n.holder.Running() {
		return alone
	}
	return join(n.pid)
}

func (n *sharedNetwork) close() {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.holder != nil {
		n.holder.Stop()
	}
}

func firstLine(job *Job) (line string) {
	for {
		_, ended := job.Wait(context.Background(), time.Millisecond)
		line += job.Output()
		if ended || strings.Contains(line, "\n") {
			return strings.TrimSpace(line)
		}
	}
}
