package project

import (
	"os"
	"syscall"
)

func readFileID(path string) fileID {
	file, err := os.Open(path)
	if err != nil {
		return fileID{}
	}
	defer file.Close()
	var info syscall.ByHandleFileInformation
	if syscall.GetFileInformationByHandle(syscall.Handle(file.Fd()), &info) != nil {
		return fileID{}
	}
	number := uint64(info.FileIndexHigh)<<32 | uint64(info.FileIndexLow)
	return fileID{Number: number, Born: max(info.CreationTime.Nanoseconds(), 0)}
}
