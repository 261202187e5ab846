package project

import "golang.org/x/sys/unix"

func readFileID(path string) fileID {
	var stat unix.Statx_t
	err := unix.Statx(unix.AT_FDCWD, path, 0, unix.STATX_INO|unix.STATX_BTIME, &stat)
	switch {
	case err != nil:
		return fileID{}
	case stat.Mask&unix.STATX_BTIME == 0:
		return fileID{Number: stat.Ino}
	}
	return fileID{Number: stat.Ino, Born: stat.Btime.Sec*1e9 + int64(stat.Btime.Nsec)}
}
