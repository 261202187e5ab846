package project

import (
	"os"
	"path/filepath"
	"strings"

	"smol/internal/text"
	"smol/internal/textfile"
)

// A fileID is how the file system knows a folder. A rename keeps it, and a copy
// or a clone gets another. The number alone would not do: Unix gives that of
// a deleted folder to the next new one.
type fileID struct {
	Number uint64 `json:"number"`
	Born   int64  `json:"born"` // in Unix nanoseconds; 0 where the file system does not say
	// Volume is set on Windows, whose numbers count their own reuse and so need no birth time.
	Volume uint32 `json:"volume,omitempty"`
}

func (id fileID) is(other fileID) bool {
	if id.Volume != 0 {
		return id.Volume == other.Volume && id.Number == other.Number
	}
	return id.Born != 0 && id == other
}

// A fingerprint tells a project from every other, wherever it lies. Commits are
// no part of it: all clones of a starter share theirs.
type fingerprint struct {
	Folder fileID `json:"folder,omitzero"`
	Git    fileID `json:"git,omitzero"` // of git's common directory
	// Created is when git init or git clone ran, in Unix nanoseconds. A backup keeps it.
	Created int64 `json:"created,omitempty"`
	// Origin is a hash of the URL of the remote origin, which may hold a password.
	Origin string `json:"origin,omitempty"`
	// Data is smol's own folder when the fingerprint was taken. It changes when the user's home is restored or moved.
	Data fileID `json:"data,omitzero"`
}

// takeFingerprint reads that of the project at root. Outside a repository gitDir is empty.
func takeFingerprint(root, gitDir string) fingerprint {
	f := fingerprint{Folder: readFileID(root)}
	if gitDir == "" {
		return f
	}
	// Git writes this file once, when it makes the repository.
	if info, err := os.Stat(filepath.Join(gitDir, "description")); err == nil {
		f.Created = info.ModTime().UnixNano()
	}
	f.Git = readFileID(gitDir)
	if f.Git.Born == 0 && f.Git.Number != 0 {
		f.Git.Born = f.Created
	}
	if address := origin(gitDir); address != "" {
		f.Origin = text.Digest(16, address)
	}
	return f
}

// sameFolder reports whether now is f's own folder, after at most a git init.
// A folder that was emptied and given a clone of something else is not.
func (f fingerprint) sameFolder(now fingerprint) bool {
	return f.Folder.is(now.Folder) && (f.Git == fileID{} || now.Origin == "" || now.Origin == f.Origin)
}

// restoredAs reports whether now, which has taken f's place, is the same project under other
// numbers: on a disk that numbers its files anew, or in a home that was restored as a whole.
// A new clone or copy alone is not, since f may have moved to where nobody has looked.
func (f fingerprint) restoredAs(now fingerprint) bool {
	const second = 1e9 // archives keep no finer time
	sameCreation := now.Created == f.Created || now.Created == f.Created/second*second
	isNewHome := f.Data != fileID{} && f.Data != now.Data && !f.Data.is(now.Data)
	switch {
	case f.Origin != now.Origin:
		return false
	case isNewHome:
		return sameCreation || f.Origin != ""
	}
	return f.Folder.Born == now.Folder.Born && (sameCreation || f.Git == fileID{})
}

// resembles reports whether other may be a copy or another clone of f. That is a reason to ask, never to adopt.
func (f fingerprint) resembles(other fingerprint) bool {
	return f.Origin == other.Origin && (f.Origin != "" || f.Created != 0 && f.Created == other.Created)
}

// origin returns the address of a repository's remote origin as host/path, the same for HTTPS and SSH.
func origin(gitDir string) (address string) {
	const maxConfig = 1 << 20
	settings, _ := textfile.Read(filepath.Join(gitDir, "config"), maxConfig) // one that cannot be read names no origin
	_, section, _ := strings.Cut(settings, `[remote "origin"]`)
	section, _, _ = strings.Cut(section, "\n[")
	for line := range strings.Lines(section) {
		name, value, _ := strings.Cut(line, "=")
		if strings.TrimSpace(name) == "url" {
			address = strings.ToLower(strings.Trim(strings.TrimSpace(value), `"`))
			break
		}
	}
	address = strings.ReplaceAll(address, `\\`, "/") // a folder on Windows, as git escapes it
	if _, rest, found := strings.Cut(address, "://"); found {
		address = rest
	}
	address = address[strings.LastIndex(address, "@")+1:]
	address = strings.Replace(address, ":", "/", 1)
	return strings.TrimSuffix(strings.TrimSuffix(address, "/"), ".git")
}
