package project

import "golang.org/x/sys/unix"

func readFileID(path string) fileID {
	var stat unix.Stat_t
	if unix.Stat(path, &stat) != nil {
		return fileID{}
	}
	return fileID{Number: stat.Ino, Born: max(stat.Btim.Nano(), 0)}
}
