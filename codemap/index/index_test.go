package index

import (
	"testing"

	"smol/internal/project"
)

func TestAFileThatVanishedIsUnreadable(t *testing.T) {
	listing := &Listing{Root: t.TempDir()}
	if got := listing.NewReader().describe(project.File{Path: "gone.go"}, nil, false).Skip; got != Unreadable {
		t.Errorf("skipped as %q", got)
	}
}
