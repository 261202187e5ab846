// What the user can do with a session of the past.
import { go, goToPast } from "../model/address";
import { call } from "../model/api";
import { draft, focusComposer, startSession } from "../model/input";
import { complain, confirm } from "../model/messages";
import { request, workspace } from "../model/session";
import type { Workspace } from "../model/types";
import { type Blame, type Hit, matchedWords, type Passage, readText, type Session, uri } from "./archive";
import { opening } from "./passages";
import { hostTitle, refresh } from "./search";

export function searchPast(): void {
  goToPast();
  requestAnimationFrame(() => document.getElementById("past-query")?.focus());
}

/** Opens a hit at one of its passages. */
export function openHit(hit: Hit, at: Passage | undefined = opening(hit)): void {
  const words = hit.passages?.flatMap(matchedWords);
  goToPast({ session: hit.id, message: at?.message_id ?? hit.message_id, words });
}

/** Opens the session that wrote a line of a file, at that edit. */
export async function explainLine(path: string, line: number): Promise<void> {
  const { hits, claims, verdict }: Blame = JSON.parse(
    await request("resource", { text: uri("blame", { file: `${path}:${line}` }) }),
  );
  const [best] = hits;
  if (!best) throw new Error(verdict);
  goToPast({
    session: best.id,
    message: best.message_id,
    note: `${verdict ?? `Why is ${path}:${line} here?`} This session: ${claims[0]}`,
  });
}

/** Resumes one of smol's own sessions. Another host's becomes a prompt in a new session, for the user to read and send. */
export async function continueHere(session: Session): Promise<void> {
  const own = session.project ? await call<Workspace>("add", { path: session.project }).catch(() => undefined) : undefined;
  if (own && session.host === "smol" && !session.archived) return go(own.id, session.id);
  if (!own && !workspace.value) throw new Error("The session's folder is gone. Open a workspace to continue in");
  const question = "The session's own folder is gone, or is no project.";
  if (!own && !(await confirm("Continue in the open workspace?", question, "Continue there"))) return;
  const prompt = await readText("handover", { id: session.id });
  await startSession(own?.id ?? workspace.value);
  draft.value = prompt;
  focusComposer();
}

export async function forget(session: Session): Promise<void> {
  const copy = session.archived ? "No other copy is left." : `${hostTitle(session.host)}'s own copy stays.`;
  const text = `${session.title}\n\nsmol erases it from its archive and never reads it again. This cannot be undone. ${copy}`;
  if (!(await confirm("Forget this session?", text, "Forget it"))) return;
  await call("forget", { session: session.id }).then(() => goToPast(), complain);
  refresh();
}
