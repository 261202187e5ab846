// The workspaces and sessions that the server has open.
import { signal } from "@preact/signals";
import { call, keepTrying, listen, socket } from "./api";
import { recall, remember } from "./storage";
import type { Overview, Workspace } from "./types";

export const overview = signal<Overview>({ workspaces: [], sessions: [] });

/** The workspaces that this browser has shown, the latest first. The server forgets them when it stops. */
export const recent = (): Workspace[] => recall(localStorage, "recent", []);

export function noteRecent(workspace: Workspace): void {
  remember(localStorage, "recent", [workspace, ...recent().filter(({ id }) => id !== workspace.id)].slice(0, 20));
}

export async function closeWorkspace(workspace: string): Promise<void> {
  await call("remove", { workspace });
  const kept = recent().filter(({ id }) => id !== workspace);
  remember(localStorage, "recent", kept);
}

export function watchOverview(): Promise<void> {
  return keepTrying(undefined, async () => {
    await call("ping"); // a socket does not tell why it failed
    await listen<Overview>(socket("overview", {}), undefined, (latest) => {
      overview.value = latest;
    });
    return false;
  });
}
