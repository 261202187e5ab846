package transcript

import (
	"os"
	"sync"
	"time"
)

// lastQueries holds, by a database's path, what was last found in it. Every search lists every store,
// and opening a database costs about a millisecond, a hundred times what it takes to see that it is unchanged.
var lastQueries sync.Map

type lastQuery struct {
	stamp  string
	result any
}

// unlessUnchanged returns what query finds in the database at path, or what it found before if the
// database's files have not changed since. The result must depend on nothing else, and is shared.
func unlessUnchanged[Result any](path string, query func() (Result, error)) (Result, error) {
	stamp := settledStamp(path)
	if last, found := lastQueries.Load(path); found && last.(lastQuery).stamp == stamp {
		if result, sameKind := last.(lastQuery).result.(Result); sameKind {
			return result, nil
		}
	}
	result, err := query()
	if err == nil && stamp != "" {
		lastQueries.Store(path, lastQuery{stamp, result})
	}
	return result, err
}

// settledStamp returns the stamp of a database and its log. It is "" if either was written so lately
// that another write could get the same time, which is as coarse as two seconds on some file systems.
func settledStamp(path string) (stamps string) {
	for _, file := range []string{path, path + "-wal"} {
		info, err := os.Stat(file)
		if err != nil {
			continue
		}
		if time.Since(info.ModTime()) < 2*time.Second {
			return ""
		}
		stamps += stamp(info) + "/"
	}
	return stamps
}
