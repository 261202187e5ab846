// The workspaces and sessions that the server has open.
import { signal } from "@preact/signals";
import { call, keepTrying, listen, socket } from "./api";
import { recall, remember } from "./storage";
import type { Overview, Workspace } from "./types";

export const overview = signal<Overview>({ workspaces: [], sessions: [] });

/** The workspaces that this browser has shown, the latest first. */
export const recent = (): Workspace[] => recall(localStorage, "recent", []);

export function noteRecent(workspace: Workspace): void {
  remember(localStorage, "recent", [workspace, ...recent().filter(({ id }) => id !== workspace.id)].slice(0, 20));
}

export async function closeWorkspace(workspace: string): Promise<void> {
  await call("remove", { workspace });
}

/** The last name of a path, with as many of the folders above it as tell it from the others. */
export function shortPath(path: string, others: string[]): string {
  const ending = (of: string, parts: number): string => of.split(/[/\\]/).slice(-parts).join("/");
  const isShared = (parts: number): boolean =>
    others.some((other) => other !== path && ending(other, parts) === ending(path, parts));
  let parts = 1;
  while (parts < path.length && isShared(parts)) parts++;
  return ending(path, parts) || path;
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
