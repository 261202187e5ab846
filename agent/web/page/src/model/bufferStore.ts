// Keeps each open file in IndexedDB as it is typed in, so that unsaved text of any size outlasts a reload, or its window.
import type { Buffer } from "./buffers";
import { complain } from "./messages";

/** This window's name, which outlasts a reload. A lock of that name tells other windows that it is still open. */
let owner = "";

/** How long, in milliseconds, the page before a reload may take to give up its lock. */
const handOver = 1500;

/** Takes a lock for the life of the page, and returns its name. */
function hold(name: string, signal?: AbortSignal): Promise<string> {
  return new Promise((resolve, reject) => {
    navigator.locks.request(name, { signal }, () => new Promise(() => resolve(name))).catch(reject);
  });
}

/** A duplicated tab starts with its original's name. It takes another, or each would overwrite the other's text. */
async function nameWindow(): Promise<void> {
  const earlier = sessionStorage.getItem("window");
  const holdNew = (): Promise<string> => hold(crypto.randomUUID());
  owner = await (earlier ? hold(earlier, AbortSignal.timeout(handOver)).catch(holdNew) : holdNew());
  sessionStorage.setItem("window", owner);
}

type Stored = { owner: string; buffer: Buffer };

function result<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

const opening = indexedDB.open("smol");
opening.onupgradeneeded = () => opening.result.createObjectStore("buffers");
const database = result(opening);

const keyOf = ({ owner, buffer }: Stored): string[] => [owner, buffer.workspace, buffer.path];

/** Makes some changes, all or none. */
async function change(removed: Stored[], added: Stored[]): Promise<void> {
  const transaction = (await database).transaction("buffers", "readwrite");
  for (const stored of removed) transaction.objectStore("buffers").delete(keyOf(stored));
  for (const stored of added) transaction.objectStore("buffers").put(stored, keyOf(stored));
  await new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
}

const own = (buffer: Buffer): Stored => ({ owner, buffer });

let written: Buffer[] = [];
let wanted: Buffer[] = [];
let writing = Promise.resolve();

/** Returns this window's buffers, and takes over the unsaved ones of windows that have closed. */
export async function loadBuffers(): Promise<Buffer[]> {
  await nameWindow();
  const all: Stored[] = await result((await database).transaction("buffers").objectStore("buffers").getAll());
  const open = (await navigator.locks.query()).held?.map(({ name }) => name) ?? [];
  const mine = all.filter((stored) => stored.owner === owner).map(({ buffer }) => buffer);
  const taken: Stored[] = [];
  for (const orphan of all.filter((stored) => stored.owner !== owner && !open.includes(stored.owner))) {
    const { workspace, path, edited } = orphan.buffer;
    if (edited !== undefined && mine.some((buffer) => buffer.workspace === workspace && buffer.path === path)) continue;
    if (edited !== undefined) mine.push(orphan.buffer);
    taken.push(orphan);
  }
  if (taken.length > 0) await change(taken, mine.map(own));
  written = mine;
  return mine.toSorted((a, b) => a.opened - b.opened);
}

/** Writes the buffers that have changed. Keys typed during one write go together in the next. */
export function storeBuffers(buffers: Buffer[]): void {
  wanted = buffers;
  writing = writing
    .then(async () => {
      const next = wanted;
      if (next === written) return;
      const missingFrom = (others: Buffer[]) => (buffer: Buffer) => !others.includes(buffer);
      await change(written.filter(missingFrom(next)).map(own), next.filter(missingFrom(written)).map(own));
      written = next;
    })
    .catch(() => complain("The browser cannot keep unsaved text, so save before you reload"));
}
