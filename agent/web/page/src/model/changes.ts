// The server's word that something has changed, whoever changed it.
import { signal } from "@preact/signals";
import { keepTrying, listen, socket } from "./api";

/** What to watch in a workspace. The list of sessions and the resources are read through one session. */
export type Watched = { workspace: string; tree?: "all"; file?: string[]; session?: string; list?: "all"; resource?: string[] };

/** A window that nobody can see watches nothing, and catches up when it shows again. */
const visible = signal(!document.hidden);
document.addEventListener("visibilitychange", () => {
  visible.value = !document.hidden;
});

/** Calls `changed` once the watch has begun and after each change. Call it in an effect, and return its result from that. */
export function watch(watched: Watched, changed: () => void): () => void {
  const life = new AbortController();
  const query = Object.entries(watched).flatMap(([name, values]) => [values].flat().map((value) => [name, value]));
  if (visible.value) keepTrying(life.signal, () => listen(socket("changes", query), life.signal, changed).then(() => false));
  return () => life.abort();
}
