// Package sessions keeps every host's conversations in one archive, and searches it.
//
// The archive outlives the transcripts that it was read from, holds no secret that smol can
// recognise, and is shared by any number of processes: one writes at a time while all search.
// Only Forget erases a session.
//
// # Terms
//
//   - A transcript is one conversation as its host stores it: a file, or some rows of a database.
//   - A session is a transcript together with those of its subagents, and any copies that differ.
//   - A message is one thing said or done. One over 6,000 bytes is stored as several, each numbered.
//   - A reference is what a message refers to, as data: a file written, a command, a commit, a branch.
//   - An outline has one byte for each message of a transcript: its kind, and whether it failed.
//   - A stamp is a short text, such as a file's size and time, that differs whenever a transcript may have changed.
//   - A bookmark is where the last read of a transcript stopped: the reader's transcript.Cursor, and totals so far.
//   - A chunk is about 48 KiB of a transcript's messages, compressed. Chunks are the only copy of the text.
//   - The index is all that is derived from chunks, and can be made again: words, references and outlines.
//   - A row id names a message in the index of words. It packs the transcript, the message's number,
//     its kind and its size, so that a search filters and ranks without opening a chunk.
//   - The catalog is the list of transcripts and sessions, which a process holds in memory. A hint loads only a few.
//
// # From a transcript to the archive
//
//	hosts' stores ─▶ scan ─▶ read ─▶ redact ─▶ encode ─▶ write ─▶ sessions.db
//	                 ingest  transcript  ingest  store    store
//
// A scan compares each transcript's stamp with the catalog's. The host's reader yields the messages
// that follow the transcript's bookmark. They are redacted, packed into chunks and split into words,
// on several cores. One writer stores each transcript wholly or not at all. The archive's own text
// takes the same way when it is redacted or indexed again.
//
// # From a query to a hit
//
//	text ─▶ parse ─▶ retrieve ─▶ score ─▶ read and score again ─▶ hits
//	        query    rank        rank     rank                    sessions
//
// Every search first takes in what has changed, and then works on one snapshot of the store. The index
// gives the row ids of each term. They are grouped by session and scored from the ids alone. Only the
// best sessions have their chunks opened, to be scored by their text and quoted.
//
// # From a failure to a hint
//
// A complaint is the line in which a program says what went wrong. A cure is what a session most likely
// did about it, and is shown with a hit. A remedy is a cure that the session proves: the command then
// worked, and only one thing had changed. Only a remedy becomes a hint.
//
// # From a line to its session
//
// Blame starts from the references to a file, and compares the text of each edit with the file's.
// Package internal/blame draws the steps.
//
// A new host is a row in internal/host and a reader in package transcript. Nothing here changes for it.
package sessions
