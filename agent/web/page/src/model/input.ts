// What the user types, on its way to the session.
import { effect, signal } from "@preact/signals";
import { go } from "./address";
import { revealConversation } from "./layout";
import { complain } from "./messages";
import { lasting, request, visit, workspace } from "./session";
import { recall, remember } from "./storage";
import type { Ask, Reply } from "./types";

export const draft = signal("");
/** A command's open question. */
export const ask = signal<Ask>();

// Each session has its own draft. One that gets a new id, by a first prompt or a fork, takes the draft along.
let kept = { key: "", visit: visit.value };
effect(() => {
  const key = `draft ${workspace.value} ${lasting.value.slice(0, 8)}`; // a link has only that much of an id
  if (key !== kept.key && visit.value === kept.visit) sessionStorage.removeItem(kept.key);
  else if (key !== kept.key) draft.value = recall(sessionStorage, key, "");
  kept = { key, visit: visit.value };
  remember(sessionStorage, key, draft.value);
});

export function focusComposer(): void {
  revealConversation();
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

/** Sends a prompt or a command, and tells whether it was taken. */
export async function send(text: string, delivery = ""): Promise<boolean> {
  // Here sessions run side by side, so these two move the window and leave this session as it is.
  const move = text.trim().match(/^\/(?:new|resume\s+([0-9a-f-]{8,}))$/);
  if (move) go(workspace.value, move[1]);
  const reply = move ? {} : await request<Reply>("send", { text, delivery }).catch(complain);
  ask.value = reply?.ask;
  giveBack(reply?.draft ?? "");
  return reply !== undefined;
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
