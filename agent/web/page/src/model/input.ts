// What the user types, on its way to the session.
import { effect, signal } from "@preact/signals";
import { go, leavePast } from "./address";
import { call } from "./api";
import { revealMain } from "./layout";
import { complain } from "./messages";
import { request, session, sessionID, state, transcript, visit, workspace } from "./session";
import { recall, remember } from "./storage";
import type { Ask, Reply } from "./types";

export const draft = signal("");
/** A command's open question. */
export const ask = signal<Ask>();

/** Rises with each input that the session takes. */
export const sent = signal(0);

// Each session has its own draft. Empty sessions are not listed, so in a window they share one, which the next one shows.
let kept = { key: "", visit: visit.value };
effect(() => {
  const isEmpty = state.value && !state.value.title && !state.value.busy;
  const key = `draft ${workspace.value} ${isEmpty ? "" : sessionID.value.slice(0, 8)}`; // a link has only that much of an id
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

function giveBack(...texts: string[]): void {
  draft.value = [...texts, draft.value].filter(Boolean).join("\n\n");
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
  if (id && first[1] && !(await sendTo(id, first[1], delivery))) giveBack(first[1]);
  return id !== undefined;
}

async function sendTo(id: string, text: string, delivery: string): Promise<boolean> {
  const reply = await call<Reply>("send", { session: id, text, delivery }).catch(complain);
  if (!reply) return false;
  if (reply.session !== id && sessionID.value === id) go(workspace.value, reply.session);
  if (reply.file) transcript.value.offer(reply.file);
  if (!reply.ask) sent.value++;
  ask.value = reply.ask;
  giveBack(reply.draft ?? "");
  return true;
}

export async function sendDraft(delivery = ""): Promise<void> {
  const text = draft.value;
  if (!text.trim()) return;
  draft.value = "";
  if (!(await send(text, delivery))) giveBack(text);
}

export async function stop(): Promise<void> {
  giveBack(...((await request<string[] | null>("abort").catch(complain)) ?? []));
}
