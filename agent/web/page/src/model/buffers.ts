// The files that are open in the editor. Unsaved text survives a reload.
import { computed, effect, signal, untracked } from "@preact/signals";
import { openPanel } from "./layout";
import { complain, confirm } from "./messages";
import { changes, request, session, workspace } from "./session";
import { recall, remember } from "./storage";

interface Document {
  path: string;
  text: string;
  version: string;
  /** The line ends and byte-order mark, which only the server reads. */
  form: unknown;
  conflict?: boolean;
}

export interface Buffer extends Document {
  workspace: string;
  /** What the user has made of the text, while that differs. */
  edited?: string;
}

const all = signal<Buffer[]>(recall(sessionStorage, "buffers", []));
const chosen = signal(recall(sessionStorage, "buffer", ""));
export const buffers = computed(() => all.value.filter((buffer) => buffer.workspace === workspace.value));
export const active = computed(() => buffers.value.find(({ path }) => path === chosen.value) ?? buffers.value.at(-1));
export const dirty = (buffer: Buffer): boolean => buffer.edited !== undefined;

addEventListener("beforeunload", (event) => {
  if (all.value.some(dirty)) event.preventDefault();
});
addEventListener("pagehide", () => {
  if (!remember(sessionStorage, "buffers", all.value)) remember(sessionStorage, "buffers", all.value.filter(dirty));
  remember(sessionStorage, "buffer", chosen.value);
});

const same = (a: Buffer, b: Buffer): boolean => a.workspace === b.workspace && a.path === b.path;

/** Changes a buffer as it is now, which may not be as it was before a call. */
function update(buffer: Buffer, change: (now: Buffer) => Partial<Buffer>): void {
  all.value = all.value.map((now) => {
    if (!same(now, buffer)) return now;
    const next = { ...now, ...change(now) };
    return next.edited === next.text ? { ...next, edited: undefined } : next;
  });
}

export function choose(path: string): void {
  chosen.value = path;
}

export function edit(buffer: Buffer, edited: string): void {
  update(buffer, () => ({ edited }));
}

export async function openFile(path: string): Promise<void> {
  const from = workspace.value;
  const file = await request<Document>("read", { path }).catch(complain);
  if (!file) return;
  const buffer = { ...file, workspace: from };
  if (all.value.some((open) => same(open, buffer))) update(buffer, (now) => (dirty(now) ? {} : file));
  else all.value = [...all.value, buffer];
  choose(file.path);
  openPanel("Editor");
}

async function load(buffer: Buffer): Promise<void> {
  const file = await request<Document>("read", { path: buffer.path }).catch(complain);
  if (file) update(buffer, () => ({ ...file, edited: undefined }));
}

let saving = Promise.resolve();

/** Saves take turns, or the second of two would meet the first as a conflict. */
export function save(buffer: Buffer): void {
  saving = saving.then(() => {
    const now = buffers.value.find((open) => same(open, buffer));
    return now && write(now, now.version);
  });
}

async function write(buffer: Buffer, version: string): Promise<void> {
  const text = buffer.edited ?? buffer.text;
  const saved = await request<Document>("save", { path: buffer.path, form: buffer.form, text, version }).catch(complain);
  if (!saved) return;
  if (!saved.conflict) return update(buffer, (now) => ({ text, version: saved.version, edited: now.edited ?? now.text }));
  const title = `${buffer.path} ${saved.version ? "changed" : "was deleted"} on disk`;
  const answers = saved.version ? ["Use the version on disk", "Overwrite"] : ["Save it again"];
  const answer = await confirm(title, "That happened after you opened it, so nothing was saved.", ...answers);
  if (answer) await (answer === answers.at(-1) ? write(buffer, saved.version) : load(buffer));
}

async function mayDiscard(buffer: Buffer): Promise<boolean> {
  return !dirty(buffer) || !!(await confirm(`Discard your changes to ${buffer.path}?`, "They have not been saved.", "Discard"));
}

export async function readAgain(buffer: Buffer): Promise<void> {
  if (await mayDiscard(buffer)) await load(buffer);
}

export async function close(buffer: Buffer): Promise<void> {
  if (await mayDiscard(buffer)) all.value = all.value.filter((open) => !same(open, buffer));
}

// A buffer with no changes of its own follows the agent's. If its file has gone, a save says so.
effect(() => {
  changes.value;
  if (!session.value) return;
  for (const buffer of untracked(() => buffers.value.filter((open) => !dirty(open)))) {
    request<Document>("read", { path: buffer.path }).then(
      (file) => update(buffer, (now) => (dirty(now) || now.version !== buffer.version ? {} : file)),
      () => undefined,
    );
  }
});
