//go:build !linux && !darwin && !windows

package project

// readFileID knows nothing on this system, so a project is known by its path alone.
func readFileID(string) fileID { return fileID{} }
