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
	id := fileID{Number: number, Born: max(info.CreationTime.Nanoseconds(), 0)}
	if number != 0 { // some network drives give none
		id.Volume = max(info.VolumeSerialNumber, 1)
	}
	return id
}
