package store

// migrations holds, for each format, the statements that lead from it to the next. A new file is of
// format 0 and runs them all. One that has been released never changes.
//
// A migration must be quick, since searches wait for it. Work that grows with the text is left to
// package ingest, which a column of transcripts tells what is still to do.
var migrations = [Format]string{toFormat1, toFormat2}

const toFormat1 = `
CREATE TABLE threads (
	number INTEGER PRIMARY KEY, source, store, stamp, state, hidden_at, modified, leftover, host, id, parent,
	project, title, asking, opening, lineage, started, updated, pieces, compacted, version);
CREATE TABLE reads (thread INTEGER PRIMARY KEY, bookmark, skipped);
CREATE TABLE chunks (key INTEGER PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE forgotten (digest TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE clock (version, removed, unscrubbed);
INSERT INTO clock VALUES (0, 0, 0);`

// toFormat2 leaves the chunks as they are: one of format 1 is one of format 2 without references.
//
// A server of format 1 may still have the file open. It reads the table clock before anything else,
// so the view of that name stops it, with an error that tells its user what to do.
const toFormat2 = `
CREATE TABLE transcripts (
	number INTEGER PRIMARY KEY, host TEXT NOT NULL, id TEXT NOT NULL, parent TEXT NOT NULL,
	project TEXT NOT NULL, title TEXT NOT NULL, asking TEXT NOT NULL,
	first_prompt TEXT NOT NULL, last_prompt TEXT NOT NULL DEFAULT '', prompts INTEGER NOT NULL DEFAULT 0,
	branch TEXT NOT NULL DEFAULT '', branches TEXT NOT NULL DEFAULT '',
	lineage INTEGER NOT NULL, started INTEGER NOT NULL, updated INTEGER NOT NULL,
	messages INTEGER NOT NULL, last_summary INTEGER NOT NULL,
	state INTEGER NOT NULL, hidden_at INTEGER NOT NULL, source_key TEXT NOT NULL UNIQUE, store_key TEXT NOT NULL,
	stamp TEXT NOT NULL, modified INTEGER NOT NULL, leftover INTEGER NOT NULL,
	reader_version INTEGER NOT NULL DEFAULT 0, secrets_version INTEGER NOT NULL DEFAULT 0, lacks_refs INTEGER NOT NULL,
	unindexed INTEGER NOT NULL DEFAULT 0, excluded_by TEXT NOT NULL DEFAULT '', revision INTEGER NOT NULL);
CREATE INDEX transcripts_by_revision ON transcripts (revision);
INSERT INTO transcripts (
	number, host, id, parent, project, title, asking, first_prompt, lineage, started, updated, messages, last_summary,
	state, hidden_at, source_key, store_key, stamp, modified, leftover, lacks_refs, revision)
SELECT
	number, host, id, parent, project, title, asking, opening, lineage, started, updated, pieces, compacted,
	state, hidden_at, source, store, iif(state IN (1, 2), '', stamp), modified, leftover, pieces > 0, version
FROM threads;

CREATE TABLE bookmarks (transcript INTEGER PRIMARY KEY, bookmark TEXT NOT NULL, skipped TEXT NOT NULL);

CREATE TABLE state (
	revision INTEGER NOT NULL, last_removal INTEGER NOT NULL, needs_scrub INTEGER NOT NULL, index_version INTEGER NOT NULL);
INSERT INTO state SELECT version, removed, unscrubbed OR EXISTS (SELECT 1 FROM threads), 0 FROM clock;

DROP TABLE threads;
DROP TABLE reads;
DROP TABLE clock;
CREATE VIEW clock AS SELECT * FROM "smol was upgraded; restart this agent to search again";`
