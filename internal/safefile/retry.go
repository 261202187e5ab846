package safefile

import (
	"errors"
	"runtime"
	"syscall"
	"time"
)

// A file that is in use is tried again this many times, with this pause.
const (
	inUseRetries = 400
	inUsePause   = 5 * time.Millisecond
)

// retryInUse repeats an operation that failed because its file is in use.
// Windows refuses to replace or remove a file while a reader, such as a virus
// scanner or another smol, has it open. It also refuses to open one that is being replaced.
func retryInUse(operation func() error) error {
	err := operation()
	for retry := 0; retry < inUseRetries && isInUse(err); retry++ {
		time.Sleep(inUsePause)
		err = operation()
	}
	return err
}

func isInUse(err error) bool {
	const accessDenied, sharingViolation = syscall.Errno(5), syscall.Errno(32)
	return runtime.GOOS == "windows" && (errors.Is(err, accessDenied) || errors.Is(err, sharingViolation))
}
