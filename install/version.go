package install

import (
	"context"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"smol/internal/config"
)

// checkVersions asks the hosts side by side, since some take seconds to start.
func (d *doctor) checkVersions(ctx context.Context, hosts []Host) {
	versions := make([]string, len(hosts))
	var asking sync.WaitGroup
	for i, h := range hosts {
		asking.Go(func() { versions[i] = h.version(ctx, d.env) })
	}
	asking.Wait()
	for i, h := range hosts {
		if isNewer(versions[i], h.tested) {
			d.add(Note, "%s %s is newer than any version that this smol knows (%s). If tools, memory or sessions are missing there, upgrade smol",
				h.Title, versions[i], h.tested)
		}
	}
}

// checkOldest refuses a version of the host that smol's settings might keep from starting.
func (h Host) checkOldest(env config.Env) error {
	if h.oldest == "" {
		return nil
	}
	if version := h.version(context.Background(), env); version != "" && isNewer(h.oldest, version) {
		return fmt.Errorf("its version, %s, may not start with smol's settings; upgrade it to %s or later", version, h.oldest)
	}
	return nil
}

var versionPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d+(\.\d+)+`) })

// version is what the host's program on PATH says of itself. It is empty if that
// is unknown, or if smol has no tested version to compare it with.
func (h Host) version(ctx context.Context, env config.Env) string {
	program, found := h.programPath(env)
	if !found || h.tested == "" {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, probeTime)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, "--version")
	cmd.Dir = env.Home // away from a project's settings
	cmd.Env = allVariables(env)
	cmd.WaitDelay = time.Second
	out, _ := cmd.Output() // a host that cannot start tells its user so itself
	return versionPattern().FindString(string(out))
}

func isNewer(version, than string) bool {
	return slices.Compare(versionNumbers(version), versionNumbers(than)) > 0
}

func versionNumbers(version string) (numbers []int) {
	for digits := range strings.SplitSeq(version, ".") {
		n, _ := strconv.Atoi(digits) // an empty version counts as 0
		numbers = append(numbers, n)
	}
	return numbers
}
