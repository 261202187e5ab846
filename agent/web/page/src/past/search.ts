// The search of the past. It outlasts its view, so that going back finds it as it was.
import { effect, signal } from "@preact/signals";
import { complain, explain } from "../model/messages";
import { recall, remember } from "../model/storage";
import { shortPath } from "../model/workspaces";
import { type Choice, type Page, read } from "./archive";

const sessionsPerPage = 20;

/** The variables of smol://sessions/search, in its order. */
export const filters = signal(recall(sessionStorage, "past", { query: "", project: "", host: "", since: "", until: "" }));
effect(() => void remember(sessionStorage, "past", filters.value));

export const found = signal<{ page?: Page; error?: string }>({});
export const choices = signal<{ projects: Choice[]; hosts: Choice[] }>({ projects: [], hosts: [] });
/** Whether what is shown is for an earlier query. */
export const searching = signal(false);

export function setFilters(change: Partial<typeof filters.value>): void {
  filters.value = { ...filters.value, ...change };
  search();
}

let running = Promise.resolve();

/** Resolves once the results are those of what has been typed. */
export const settled = (): Promise<void> => running;

/** One search runs at a time, however fast the user types. */
function search(): void {
  if (!searching.peek()) running = catchUp();
}

/** Searches until the result is for the latest filters. */
async function catchUp(): Promise<void> {
  searching.value = true;
  for (let asked: object | undefined; asked !== filters.peek(); ) {
    asked = filters.peek();
    found.value = await read<Page>("search", { ...asked, limit: sessionsPerPage }).then(
      (page) => ({ page }),
      (error) => ({ error: explain(error) }),
    );
  }
  searching.value = false;
}

/** Reads the choices and the results again. */
export function refresh(): void {
  search();
  read<typeof choices.value>("choices").then(
    (latest) => (choices.value = latest),
    () => undefined, // the search says what is wrong
  );
}

export async function showMore(): Promise<void> {
  const { page } = found.value;
  if (!page) return;
  const variables = { ...filters.value, query: page.query, offset: page.hits.length, limit: sessionsPerPage };
  const next = await read<Page>("search", variables).catch(complain);
  if (!next || found.value.page !== page) return;
  const hits = [...page.hits, ...next.hits];
  found.value = { page: { ...page, hits, total: next.hits.length > 0 ? next.total : hits.length } };
}

export function hostTitle(name: string): string {
  return choices.value.hosts.find(({ value }) => value === name)?.label ?? name;
}

/** A project's folder, as short as can be. A worktree below a hidden folder, as in shop/.worktrees/3, is named with its project. */
export function projectName(folder: string): string {
  const others = choices.value.projects.map(({ value }) => value);
  return folder.match(/[^/\\]+[/\\]\.[^/\\]+[/\\].+/)?.[0] ?? shortPath(folder, others);
}
