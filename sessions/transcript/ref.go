package transcript

// A RefKind says what a Ref names. The values are stored in archives.
type RefKind uint8

// The kinds of reference. The first four stand on the call, whose Output says whether it failed.
const (
	// FileWritten is one edit. Value is the file, Added the text put in and Removed the text taken out.
	FileWritten RefKind = iota
	// FileMoved has the new path in Value and the old one in Removed.
	FileMoved
	// FileDeleted has the path in Value.
	FileDeleted
	// Command has a shell's command line, and nothing else, in Value.
	Command
	// Commit stands on the Output of the command that made it. Value is its hash, often shortened.
	Commit
	// Branch stands on the first message after the session began on, or changed to, the branch in Value.
	Branch
	// PullRequest has in Value the address of a pull request that the session opened or was linked to.
	PullRequest
)

func (k RefKind) String() string {
	return [...]string{"written", "moved", "deleted", "command", "commit", "branch", "pull request"}[k]
}

// A Ref is something that a message refers to, kept as data. A path is absolute where the transcript
// says in which folder the call ran; otherwise it is relative to the session's project.
type Ref struct {
	Kind    RefKind
	Value   string
	Added   string
	Removed string
}
