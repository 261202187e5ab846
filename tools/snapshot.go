package tools

// Snapshot returns the memory that a session starts with, in at most limit characters, or whole if limit is 0.
func (t *Tools) Snapshot(limit int) string { return "" }
