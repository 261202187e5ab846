// What the page remembers. Unsent and unsaved text goes in sessionStorage, which ends with its window.

export function recall<T>(storage: Storage, key: string, otherwise: T): T {
  return JSON.parse(storage.getItem(key) ?? "null") ?? otherwise;
}

/** Tells whether there was room. If not, the older value goes too, since it would mislead. */
export function remember(storage: Storage, key: string, value: unknown): boolean {
  try {
    storage.setItem(key, JSON.stringify(value));
    return true;
  } catch {
    storage.removeItem(key);
    return false;
  }
}
