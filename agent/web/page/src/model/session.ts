// The session that this window shows, and the connection that keeps it current.
import { batch, computed, signal } from "@preact/signals";
import { call, keepTrying, listen, Refusal, socket } from "./api";
import { complain, explain } from "./messages";
import { Transcript } from "./transcript";
import type { AgentEvent, State } from "./types";

export const workspace = signal("");
export const state = signal<State>();
export const session = computed(() => state.value?.session ?? "");
export const transcript = signal(new Transcript());
/** Why there is no session to show. */
export const problem = signal("");
/** The id of the session that this window is in, also while there is no connection. A link has only its start. */
export const sessionID = signal("");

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
    sessionID.value = id;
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
  const id = await open(workspace.value, sessionID.value);
  if (stop.aborted) return true;
  sessionID.value = id;
  // Events are drawn once a frame, however fast they come.
  const unread: AgentEvent[][] = [];
  const draw = (): void => {
    if (!stop.aborted && !problem.value) batch(() => unread.splice(0).flat().forEach(apply));
  };
  return listen<AgentEvent[]>(socket("events", { session: id }), stop, (events) => {
    if (unread.push(events) === 1) requestAnimationFrame(draw);
  });
}

/** Returns the whole id of a session, or of a new one. In place of one that cannot be opened it says why, and starts another. */
async function open(workspace: string, session: string): Promise<string> {
  try {
    return await call("open", { workspace, session });
  } catch (error) {
    if (!(error instanceof Refusal && session)) throw error;
    const id = await call<string>("open", { workspace });
    complain(`${explain(error)} This is a new session`);
    return id;
  }
}

function apply(event: AgentEvent): void {
  if (event.type === "reset") {
    transcript.value = new Transcript();
  } else if (event.type === "state") {
    state.value = event.state;
  } else {
    transcript.value.apply(event);
  }
}

/** Makes a call about the session shown. */
export function request<T>(name: string, args: object = {}): Promise<T> {
  return call(name, { session: session.value, ...args });
}
