package find

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"smol/codemap/index"
	"smol/internal/project"
)

// An Outline describes a file or a folder.
type Outline struct {
	Path string `json:"path"`
	// File is set for a file, and holds all its symbols.
	File *File `json:"file,omitempty"`
	// Folders are a folder's own subfolders, and Files all the files below it. What matters most comes first in both.
	Folders []Folder      `json:"folders,omitempty"`
	Files   []File        `json:"files,omitempty"`
	Skipped index.Skipped `json:"skipped,omitempty"`
}

// A Folder is a folder with the number of mapped files below it.
type Folder struct {
	Path  string `json:"path"`
	Files int    `json:"files"`
}

const (
	// ownFileWeight puts a named folder's own files before those of its subfolders.
	ownFileWeight = 4
	// crowdingFiles is how many better files in the same subfolder halve a file's score.
	crowdingFiles = 10
)

// Describe outlines the file or folder that a listing was made for.
func Describe(listing *index.Listing) Outline {
	result := Outline{Path: listing.Under, Skipped: listing.SkipCounts()}
	if file := listing.Lookup(listing.Under); file != nil {
		symbols, _ := listing.NewReader().Symbols(file)
		result.File = &File{Path: file.Path, Purpose: file.Purpose, Symbols: publish(listing, symbols)}
		return result
	}

	prefix := strings.TrimPrefix(listing.Under+"/", "./")
	files := make([]scored, len(listing.Files))
	for i, file := range listing.Files {
		depth := strings.Count(file.Path[len(prefix):], "/")
		files[i] = scored{file, prominence(file, depth, listing.History)}
		if listing.Under != "." && depth == 0 {
			files[i].score *= ownFileWeight
		}
	}
	diversify(files, listing.Under)
	for _, file := range files {
		result.Files = append(result.Files, File{Path: file.Path, Purpose: file.Purpose, Main: file.Main})
	}
	result.Folders = subfolders(files, prefix)
	return result
}

// subfolders counts the files in each folder right below prefix, and orders the folders by their files' scores.
func subfolders(files []scored, prefix string) (folders []Folder) {
	counts, scores := map[string]int{}, map[string]float64{}
	for _, file := range files {
		if name, _, below := strings.Cut(file.Path[len(prefix):], "/"); below {
			counts[name]++
			scores[name] += file.score
		}
	}
	byScore := func(a, b string) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), strings.Compare(a, b)) }
	for _, name := range slices.SortedFunc(maps.Keys(counts), byScore) {
		folders = append(folders, Folder{prefix + name, counts[name]})
	}
	return folders
}

// diversify sorts files so that the many like files of one subfolder do not crowd out the other folders.
func diversify(files []scored, under string) {
	sortScored(files)
	better := map[string]float64{}
	for i, file := range files {
		if dir := project.Parent(file.Path); dir != under {
			files[i].score /= 1 + better[dir]/crowdingFiles
			better[dir]++
		}
	}
	sortScored(files)
}

// prominence is how much a file matters when nothing is asked. How often it changes
// says the most; without a history, what it declares and how near the top it lies.
func prominence(file *index.File, depth int, history *index.History) float64 {
	declares := math.Log2(2 + float64(min(file.Symbols, 100)))
	length := math.Log2(1 + float64(file.Size)/4096)
	substance := (declares + length) / float64(2+depth) / 8
	// With no question to match, tests, examples and data are demoted much further than in a search.
	return math.Pow(roleWeights[file.Role], 4) * (history.Churn(file.Path) + substance)
}
