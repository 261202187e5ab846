// The session that this window shows, and the connection that keeps it current.
import { batch, computed, signal } from "@preact/signals";
import { call, keepTrying, listen, Refusal, socket } from "./api";
import { explain } from "./messages";
import { Transcript } from "./transcript";
import type { AgentEvent, State } from "./types";
import { recent } from "./workspaces";

export const workspace = signal("");
export const state = signal<State>();
export const session = computed(() => state.value?.session ?? "");
export const transcript = signal(new Transcript());
/** Why there is no session to show. */
export const problem = signal("");
/** Rises whenever files or memory may have changed. */
export const changes = signal(0);

/** The session to come back to. One in which nothing was said is not on disk, so it has none. */
export const lasting = signal("");

/** Is replaced each time that the user goes to a session. */
export const visit = signal(new AbortController());

/** Shows a session of a workspace; with no id, a new one. */
export function show(inWorkspace: string, id = ""): void {
  const next = new AbortController();
  const stop = next.signal;
  visit.value.abort();
  batch(() => {
    visit.value = next;
    workspace.value = inWorkspace;
    lasting.value = id;
    state.value = undefined;
    transcript.value = new Transcript();
    problem.value = "";
  });
  if (!inWorkspace) return;
  const end = (why: string): void => {
    if (stop.aborted) return;
    problem.value = why;
    state.value = undefined;
  };
  keepTrying(stop, () => follow(stop)).then(
    () => end("This session was closed."),
    (error) => end(explain(error)),
  );
}

async function follow(stop: AbortSignal): Promise<boolean> {
  const id = await open({ workspace: workspace.value, session: lasting.value });
  if (stop.aborted) return true;
  // Events are drawn once a frame, however fast they come.
  const unread: AgentEvent[][] = [];
  const draw = (): void => {
    if (!stop.aborted && !problem.value) batch(() => unread.splice(0).flat().forEach(apply));
  };
  return listen<AgentEvent[]>(socket("events", { session: id }), stop, (events) => {
    if (unread.push(events) === 1) requestAnimationFrame(draw);
  });
}

async function open(target: { workspace: string; session: string }): Promise<string> {
  try {
    return await call("open", target);
  } catch (error) {
    const known = recent().find(({ id }) => id === target.workspace);
    if (!(error instanceof Refusal && known)) throw error;
    await call("add", { path: known.path }); // the server may have started anew
    changes.value++;
    return call("open", target);
  }
}

function apply(event: AgentEvent): void {
  if (event.type === "reset") {
    transcript.value = new Transcript();
  } else if (event.type === "state") {
    state.value = event.state;
    lasting.value = event.state.title || event.state.busy ? event.state.session : "";
  } else {
    transcript.value.apply(event);
    if (state.value && (event.type === "done" || (event.type === "tool_end" && event.tool.diff))) changes.value++;
  }
}

/** Makes a call about the session shown. */
export function request<T>(name: string, args: object = {}): Promise<T> {
  return call(name, { session: session.value, ...args });
}
