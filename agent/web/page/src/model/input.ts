// What the user types, on its way to the session.
import { effect, signal } from "@preact/signals";
import { go, leavePast } from "./address";
import { call } from "./api";
import { revealMain } from "./layout";
import { complain, question } from "./messages";
import { request, session, sessionID, state, transcript, visit, workspace } from "./session";
import { recall, remember } from "./storage";
import type { Ask, Reply } from "./types";

export const draft = signal("");
/** A command's open question. */
export const ask = signal<Ask>();

/** Rises with each input that the session takes. */
export const sent = signal(0);

// A question is about the session that it was asked in, and Back can leave that while the dialog is open.
visit.subscribe(() => {
  ask.value = undefined;
  question.peek()?.settle();
});

/** A link has only the start of a session's id. */
const draftKey = (id: string): string => `draft ${id.slice(0, 8)}`;
const isShown = (id: string): boolean => draftKey(id) === draftKey(sessionID.value);

// Each session has its own draft. Empty sessions are not listed, so in a window they share one, which the next one shows.
let kept = { key: "", visit: visit.value };
effect(() => {
  const isEmpty = state.value && !state.value.title && !state.value.busy;
  const key = isEmpty || !sessionID.value ? `draft in ${workspace.value}` : draftKey(sessionID.value);
  if (key !== kept.key) {
    const carried = visit.value === kept.visit ? draft.value : "";
    if (carried) sessionStorage.removeItem(kept.key);
    draft.value = [...new Set([carried, recall(sessionStorage, key, "")])].filter(Boolean).join("\n\n");
  }
  kept = { key, visit: visit.value };
  remember(sessionStorage, key, draft.value);
});

export function focusComposer(): void {
  leavePast();
  revealMain();
  requestAnimationFrame(() => document.getElementById("composer")?.focus());
}

/** Adds words to the draft. */
export function mention(words: string): void {
  draft.value = `${draft.value.replace(/\S$/, "$& ")}${words} `;
  focusComposer();
}

/** Puts texts before a session's draft. The window may have left that session since they were sent. */
function giveBack(id: string, ...texts: string[]): void {
  const before = (rest: string): string => [...texts, rest].filter(Boolean).join("\n\n");
  if (isShown(id)) draft.value = before(draft.value);
  else remember(sessionStorage, draftKey(id), before(recall(sessionStorage, draftKey(id), "")));
}

/** Moves the window to a new session, and returns its id. */
export async function startSession(inWorkspace: string): Promise<string> {
  const id = await call<string>("open", { workspace: inWorkspace });
  go(inWorkspace, id);
  return id;
}

/** Sends a prompt or a command, and tells whether it was taken. */
export async function send(text: string, delivery = ""): Promise<boolean> {
  ask.value = undefined;
  // Here sessions run side by side, so these two move the window and leave this session as it is.
  const resumed = text.trim().match(/^\/resume\s+([0-9a-f-]{8,})$/)?.[1];
  const first = text.trim().match(/^\/new(?:$|\s+(.*))/s);
  if (resumed) {
    go(workspace.value, resumed);
    return true;
  }
  if (!first) return sendTo(session.value, text, delivery);
  const id = await startSession(workspace.value).catch(complain);
  if (id && first[1] && !(await sendTo(id, first[1], delivery))) giveBack(id, first[1]);
  return id !== undefined;
}

async function sendTo(id: string, text: string, delivery: string): Promise<boolean> {
  const reply = await call<Reply>("send", { session: id, text, delivery }).catch(complain);
  if (!reply) return false;
  if (reply.session !== id && isShown(id)) go(workspace.value, reply.session);
  giveBack(reply.session, reply.draft ?? "");
  if (!isShown(reply.session)) return true;
  if (reply.file) transcript.value.offer(reply.file);
  if (!reply.ask) sent.value++;
  ask.value = reply.ask;
  return true;
}

export async function sendDraft(delivery = ""): Promise<void> {
  const text = draft.value;
  if (!text.trim()) return;
  const id = session.value;
  draft.value = "";
  if (!(await send(text, delivery))) giveBack(id, text);
}

export async function stop(): Promise<void> {
  const id = session.value;
  const waiting = await request<string[] | null>("abort").catch(complain);
  giveBack(id, ...(waiting ?? []));
}
