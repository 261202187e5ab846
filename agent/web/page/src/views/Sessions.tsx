import { computed, useSignal, useSignalEffect } from "@preact/signals";
import type { VNode } from "preact";
import { go, leavePast } from "../model/address";
import { call } from "../model/api";
import { watch } from "../model/changes";
import { focusComposer } from "../model/input";
import { revealMain } from "../model/layout";
import { complain, confirm } from "../model/messages";
import { request, session, workspace } from "../model/session";
import type { Overview } from "../model/types";
import { overview } from "../model/workspaces";
import { IconButton } from "./controls";
import { Icon } from "./Icon";
import { useLoad } from "./useLoad";

type Running = Overview["sessions"][number];
type Saved = { id: string; title: string; time: string; snippet?: string };

/** Changes when a session starts or finishes, which is when the list may. */
const activity = computed(() => JSON.stringify(overview.value.sessions));

export function Sessions(): VNode {
  const query = useSignal("");
  const changes = useSignal(0); // by the terminal, say
  useSignalEffect(() => watch({ workspace: workspace.value, session: session.value, list: "all" }, () => changes.value++));
  const { data, error } = useLoad(() => {
    changes.value;
    activity.value;
    return session.value ? request<Saved[]>("sessions", { text: query.value }) : undefined;
  }).value;
  const start = (): void => {
    go(workspace.value);
    focusComposer();
  };
  return (
    <section class="side-tab" role="tabpanel" aria-label="Sessions">
      <div class="tools">
        <label class="search grow">
          <Icon name="search" />
          <input
            type="search"
            aria-label="Search sessions"
            placeholder="Search sessions"
            onInput={(event) => (query.value = event.currentTarget.value)}
          />
        </label>
        <IconButton icon="plus" label="New session" onClick={start} />
      </div>
      {error && <p class="hint failure">{error}</p>}
      {data?.length === 0 && <p class="hint">{query.value ? "No session mentions that." : "No sessions yet."}</p>}
      <ul class="rows scroll">
        {data?.map((saved) => (
          <SessionRow key={saved.id} saved={saved} running={overview.value.sessions.find(({ id }) => id === saved.id)} />
        ))}
      </ul>
    </section>
  );
}

function SessionRow({ saved, running }: { saved: Saved; running?: Running }): VNode {
  const shown = saved.id === session.value;
  const open = (): void => {
    if (!shown) go(workspace.value, saved.id);
    leavePast();
    revealMain();
  };
  const close = async (): Promise<void> => {
    if (running?.busy && !(await confirm("Close this session?", "It is still working. Its transcript stays.", "Close it")))
      return;
    if (shown) go(workspace.value);
    await call("close", { session: saved.id }).catch(complain);
  };
  return (
    <li aria-current={shown}>
      <button type="button" class="row" title={saved.title} onClick={open}>
        <span class="grow stack">
          <span class="clip">{saved.title}</span>
          {saved.snippet && <small class="snippet">{saved.snippet}</small>}
          <small>{ago(saved.time)}</small>
        </span>
        <Activity of={running} />
      </button>
      {running && <IconButton icon="close" label="Close this session and stop its commands" class="on-hover" onClick={close} />}
    </li>
  );
}

export function Activity({ of }: { of?: Running }): VNode | null {
  if (of?.asking) return <span class="badge">Asks</span>;
  return of?.busy ? <span class="spinner" role="img" aria-label="Working" /> : null;
}

export function ago(time: string): string {
  const minutes = Math.floor((Date.now() - Date.parse(time)) / 60_000);
  if (minutes < 1) return "Just now";
  if (minutes < 60) return `${minutes} min ago`;
  return minutes < 24 * 60 ? `${Math.floor(minutes / 60)} h ago` : time.slice(0, 10);
}
