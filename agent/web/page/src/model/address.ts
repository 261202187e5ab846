// Keeps the window's address and the session shown in step: #w=WORKSPACE&s=SESSION.
import { effect, signal } from "@preact/signals";
import { offerToken } from "./api";
import { drawer, picking } from "./layout";
import { lasting, show, workspace } from "./session";
import { recall, remember } from "./storage";
import { noteRecent, overview } from "./workspaces";

/** Whether the address has been read. */
export const started = signal(false);

/** Shows a session, as a step that the browser's Back button undoes. */
export function go(inWorkspace: string, id = ""): void {
  history.pushState(null, "");
  drawer.value = picking.value = false;
  show(inWorkspace, id);
}

async function read(): Promise<void> {
  // An installed app starts with no fragment, and goes on where the user left off.
  const fragment = new URLSearchParams(location.hash.slice(1) || recall(localStorage, "address", ""));
  const token = fragment.get("token");
  if (token) await offerToken(token).catch(() => undefined); // `link` tells why
  picking.value = fragment.has("pick");
  show(fragment.get("w") ?? "", fragment.get("s") ?? "");
  write();
}

function write(): void {
  const fragment = workspace.value && `w=${workspace.value}${lasting.value && `&s=${lasting.value}`}`;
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
