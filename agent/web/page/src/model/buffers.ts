// The files that are open in the editor. They follow the disk, and say so when they cannot.
import { computed, effect, signal, untracked } from "@preact/signals";
import { Refusal } from "./api";
import { loadBuffers, storeBuffers } from "./bufferStore";
import { watch } from "./changes";
import { openPanel } from "./layout";
import { complain, confirm, explain, inquire } from "./messages";
import { request, session, state, workspace } from "./session";
import { recall, remember } from "./storage";

interface Document {
  path: string;
  text: string;
  version: string;
  /** The line ends and byte-order mark, which only the server reads. */
  form: unknown;
  conflict?: boolean;
  diff?: string;
}

export interface Buffer extends Document {
  workspace: string;
  /** What the user has made of the text, while that differs. */
  edited?: string;
  /** When it was opened, which orders the tabs. */
  opened: number;
  /** Why `text` is not what the disk has, if it is not. */
  stale?: string;
}

const all = signal<Buffer[]>([]);
const chosen = signal(recall(sessionStorage, "buffer", ""));
export const buffers = computed(() => all.value.filter((buffer) => buffer.workspace === workspace.value));
export const active = computed(() => buffers.value.find(({ path }) => path === chosen.value) ?? buffers.value.at(-1));
export const dirty = (buffer: Buffer): boolean => buffer.edited !== undefined;

addEventListener("beforeunload", (event) => {
  if (all.value.some(dirty)) event.preventDefault();
});
chosen.subscribe((path) => remember(sessionStorage, "buffer", path));

const same = (a: Buffer, b: Buffer): boolean => a.workspace === b.workspace && a.path === b.path;

loadBuffers()
  .then((stored) => {
    all.value = [...stored, ...all.value.filter((open) => !stored.some((buffer) => same(open, buffer)))];
    all.subscribe(storeBuffers);
  })
  .catch(() => complain("The browser cannot keep unsaved text, so save before you reload"));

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
  const buffer = { ...file, workspace: from, opened: Date.now() };
  if (all.value.some((open) => same(open, buffer))) update(buffer, (now) => (dirty(now) ? {} : { ...file, stale: undefined }));
  else all.value = [...all.value, buffer];
  choose(file.path);
  openPanel("Editor");
}

async function load(buffer: Buffer): Promise<void> {
  const file = await request<Document>("read", { path: buffer.path }).catch(complain);
  if (file) update(buffer, () => ({ ...file, edited: undefined, stale: undefined }));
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
  if (!saved.conflict)
    return update(buffer, (now) => ({ text, version: saved.version, edited: now.edited ?? now.text, stale: undefined }));
  const title = `${buffer.path} ${saved.version ? "changed" : "was deleted"} on disk`;
  const answers = saved.version ? ["Use the version on disk", "Overwrite"] : ["Save it again"];
  const why = `That happened after you opened it, so nothing was saved.${saved.diff ? " Overwriting would do this:" : ""}`;
  const answer = await inquire({ title, text: why, answers, diff: saved.diff });
  if (answer) await (answer === answers.at(-1) ? write(buffer, saved.version) : load(buffer));
}

async function mayDiscard(buffer: Buffer): Promise<boolean> {
  return !dirty(buffer) || confirm(`Discard your changes to ${buffer.path}?`, "They have not been saved.", "Discard");
}

export async function readAgain(buffer: Buffer): Promise<void> {
  if (await mayDiscard(buffer)) await load(buffer);
}

export async function close(buffer: Buffer): Promise<void> {
  if (await mayDiscard(buffer)) all.value = all.value.filter((open) => !same(open, buffer));
}

/** Compares a buffer with the disk. One with no changes of its own takes the disk's text. */
async function refresh(buffer: Buffer): Promise<void> {
  const turn = (latestRefresh[buffer.path] ?? 0) + 1;
  latestRefresh[buffer.path] = turn;
  const file = await request<Document>("read", { path: buffer.path }).catch((error: Error) => error);
  if (turn !== latestRefresh[buffer.path]) return;
  update(buffer, (now) => {
    if (now.version !== buffer.version) return {}; // it was saved meanwhile
    if (file instanceof Error) return file instanceof Refusal ? { stale: explain(file) } : {};
    if (!dirty(now) || now.edited === file.text) return { ...file, path: now.path, stale: undefined };
    return { stale: file.version === now.version ? undefined : `${now.path} has changed on disk. Saving shows how.` };
  });
}

const latestRefresh: Record<string, number> = Object.create(null);

/** Changes when a file is opened or closed, and when a stale one loses its edits, which lets it follow the disk again. */
const watched = computed(() => JSON.stringify(buffers.value.map((buffer) => [buffer.path, !!buffer.stale && dirty(buffer)])));
const mode = computed(() => state.value?.mode);

effect(() => {
  watched.value;
  mode.value; // the mode ro opens no file
  const file = untracked(() => buffers.value.map(({ path }) => path));
  if (session.value && file.length > 0) return watch({ workspace: workspace.value, file }, () => buffers.value.forEach(refresh));
});
