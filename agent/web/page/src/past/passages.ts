// Which of a hit's passages the list shows, and how much of each.
import { type Hit, matchedWords, type Passage, pieces } from "./archive";

/** How many of a hit's passages show before the user asks for all. */
const firstPassages = 2;

const weight = (passage: Passage): number => new Set(matchedWords(passage).map((word) => word.toLowerCase())).size;
const heaviestFirst = (passages: Passage[]): Passage[] => passages.toSorted((a, b) => weight(b) - weight(a));

/** A search quotes only its strongest hits. Any other shows its snippet, so that the user can tell why it was found. */
export function passagesOf({ passages = [], message_id, kind, snippet }: Hit, query: string): Passage[] {
  const quoted = passages.filter(({ text }) => text);
  return quoted.length === 0 && query && snippet ? [{ message_id, kind, text: snippet }] : quoted;
}

/** The passages with the most different words of the query, in the session's order. What cured a failure always shows. */
export function best(passages: Passage[]): Passage[] {
  const chosen = heaviestFirst(passages).slice(0, firstPassages);
  return passages.filter((passage) => passage.cure || chosen.includes(passage));
}

/** The passage that a hit opens at. It is always one that the list shows. */
export function opening(hit: Hit): Passage | undefined {
  const listed = best(passagesOf(hit, ""));
  return listed.find(({ message_id }) => message_id === hit.message_id) ?? heaviestFirst(listed)[0];
}

/** A passage's pieces from a few words before its first match, since the list has room for only some lines of it. */
export function excerpt(passage: Passage): string[] {
  const [lead = "", ...rest] = pieces(passage);
  return rest.length > 0 ? [lead.replace(/^.{20,}\s(?=.{50})/su, "… "), ...rest] : [lead];
}
