// Keeps the window's address and the session shown in step: #w=WORKSPACE&s=SESSION.
// While the past is open it goes on with &past=SESSION&m=MESSAGE.
import { batch, effect, signal } from "@preact/signals";
import { type Place, place } from "../past/place";
import { offerToken } from "./api";
import { picking, revealMain, setDrawer } from "./layout";
import { session, sessionID, show, workspace } from "./session";
import { recall, remember } from "./storage";
import { noteRecent, overview } from "./workspaces";

/** Whether the address has been read. */
export const started = signal(false);

/** Shows a session, as a step that the browser's Back button undoes. */
export function go(inWorkspace: string, id = ""): void {
  history.pushState(null, "");
  picking.value = false;
  setDrawer(false);
  place.value = undefined;
  show(inWorkspace, id);
}

/** Shows the past in place of the conversation, as another such step. */
export function goToPast(to: Place = { session: "", message: 0 }): void {
  history.pushState(null, "");
  revealMain();
  place.value = to;
}

export function leavePast(): void {
  if (place.value) history.pushState(null, "");
  place.value = undefined;
}

async function read(): Promise<void> {
  // An installed app starts with no fragment, and goes on where the user left off.
  const fragment = new URLSearchParams(location.hash.slice(1) || recall(localStorage, "address", ""));
  const token = fragment.get("token");
  if (token) await offerToken(token);
  picking.value = fragment.has("pick");
  const [inWorkspace, id, past] = [fragment.get("w") ?? "", fragment.get("s") ?? "", fragment.get("past")];
  batch(() => {
    place.value = past === null ? undefined : { session: past, message: Number(fragment.get("m")) || 0 };
    const staysInSession = session.value !== "" && inWorkspace === workspace.value && id === session.value;
    if (!staysInSession) show(inWorkspace, id);
  });
  write();
}

/** Takes the token from a pasted link. The window stays where it was, unless the link names another workspace. */
export async function unlock(pasted: string): Promise<void> {
  // A terminal may have broken the link over two lines.
  const [, port, fragment = "", token] = pasted.replace(/\s/g, "").match(/(?::(\d+)\/?)?#(token=(\w+)[\w&=-]*)/) ?? [];
  if (!token) throw new Error("That is not the whole link, which has #token= in it");
  if (port && port !== (location.port || "80"))
    throw new Error(`That link is for port ${port}, and this window for ${location.host}`);
  if (!(await offerToken(token))) throw new Error("That link is old or incomplete. Use the one from the latest start");
  const named = new URLSearchParams(fragment).get("w") ?? workspace.value;
  if (named && named === workspace.value) return;
  history.replaceState(null, "", `#${fragment.replace(/^token=\w+&?/, "")}`);
  await read();
}

function write(): void {
  const parts = new URLSearchParams();
  if (workspace.value) parts.set("w", workspace.value);
  if (sessionID.value) parts.set("s", sessionID.value);
  if (place.value) parts.set("past", place.value.session);
  if (place.value?.message) parts.set("m", String(place.value.message));
  const fragment = parts.toString();
  if (location.hash.slice(1) !== fragment) history.replaceState(null, "", fragment ? `#${fragment}` : "/");
  remember(localStorage, "address", fragment);
}

export async function followAddress(): Promise<void> {
  await read();
  started.value = true;
  addEventListener("hashchange", read);
  effect(write);
  effect(() => {
    const shown = overview.value.workspaces.find(({ id }) => id === workspace.value);
    if (shown) noteRecent(shown);
  });
}
