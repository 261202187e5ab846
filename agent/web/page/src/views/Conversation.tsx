import { computed, useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { go } from "../model/address";
import { mention, send, sent } from "../model/input";
import { openPanel, panelSize, picking, setDrawer } from "../model/layout";
import { problem, session, state, transcript, workspace } from "../model/session";
import { overview } from "../model/workspaces";
import { Approvals } from "./Approvals";
import { Composer } from "./Composer";
import { Empty, IconButton } from "./controls";
import { Item } from "./Item";
import { Working } from "./Working";

/** How many rows are drawn at first, and added with each scroll to the top. */
const page = 30;

const working = computed(() => state.value?.busy && !state.value.approvals);

export function Conversation(): VNode {
  return (
    <main class="conversation">
      <Header />
      {session.value ? <Log key={transcript.value.key} /> : <NoSession />}
      {workspace.value && !problem.value && (
        <footer class="column">
          <Approvals />
          <Composer />
        </footer>
      )}
    </main>
  );
}

function Header(): VNode {
  const plan = state.value?.plan;
  return (
    <header class="bar">
      <IconButton icon="menu" label="Open the sidebar" class="drawer-button" onClick={() => setDrawer(true)} />
      <h1 class="grow clip">{state.value && (state.value.title || "New session")}</h1>
      {plan && plan.done < plan.total && (
        <button type="button" class="chip" title={`Plan: ${plan.topic}`} onClick={() => openPanel("What it knows")}>
          <progress aria-label="Plan" value={plan.done} max={plan.total} />
          {plan.done}/{plan.total}
        </button>
      )}
      {workspace.value && panelSize.value === "closed" && (
        <IconButton icon="panel" label="Open the panel" onClick={() => openPanel()} />
      )}
    </header>
  );
}

function NoSession(): VNode {
  if (workspace.value && !problem.value) return <div class="log" aria-busy="true" />;
  const known = overview.value.workspaces.some(({ id }) => id === workspace.value);
  const onClick = (): void => {
    if (known) go(workspace.value);
    else picking.value = true;
  };
  return (
    <Empty
      icon={problem.value ? "alert" : undefined}
      title={problem.value ? "There is no session to show" : "Where shall we work?"}
    >
      <p>{problem.value || "Open a project's folder to start a session in it."}</p>
      <button type="button" class="button primary" onClick={onClick}>
        {known ? "New session" : "Open a workspace"}
      </button>
    </Empty>
  );
}

function Log(): VNode {
  const { rows } = transcript.value;
  const from = useSignal(Math.max(0, rows.length - page));
  const pinned = useSignal(true);
  const scroller = useRef<HTMLDivElement>(null);
  const fromEnd = useRef<number>(0); // where to be once earlier rows are drawn
  const lastTop = useRef<number>(0);
  const toEnd = (): void => {
    scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
    lastTop.current = scroller.current?.scrollTop ?? 0; // the user may scroll up before this move's event comes
  };

  useLayoutEffect(() => {
    const view = scroller.current;
    if (!view?.firstElementChild) return;
    const observer = new ResizeObserver(() => pinned.value && toEnd());
    observer.observe(view);
    observer.observe(view.firstElementChild);
    return () => observer.disconnect();
  }, [pinned]);
  // Whoever sends something wants to see it, and its answer.
  useLayoutEffect(() => {
    pinned.value = true;
    toEnd();
  }, [sent.value]);
  useLayoutEffect(() => {
    if (fromEnd.current) scroller.current?.scrollTo({ top: scroller.current.scrollHeight - fromEnd.current });
    fromEnd.current = 0;
  });

  const earlier = (): void => {
    if (!scroller.current || from.value === 0) return;
    fromEnd.current = scroller.current.scrollHeight - scroller.current.scrollTop;
    from.value = Math.max(0, from.value - page);
  };
  // Only a move upward lets go of the end: the text may grow between a scroll and its event.
  const onScroll = ({ scrollTop, scrollHeight, clientHeight }: HTMLElement): void => {
    pinned.value = scrollHeight - scrollTop - clientHeight < 8 || (pinned.value && scrollTop >= lastTop.current);
    lastTop.current = scrollTop;
    if (scrollTop < 400 && !pinned.value) earlier();
  };
  // What the user unfolds stays in view.
  const onClickCapture = ({ target }: MouseEvent): void => {
    if ((target as Element).closest("summary") && !state.value?.busy) pinned.value = false;
  };
  return (
    <div
      class="log scroll"
      role="log"
      aria-label="Conversation"
      ref={scroller}
      onScroll={(event) => onScroll(event.currentTarget)}
      onClickCapture={onClickCapture}
    >
      <div class="column">
        {from.value > 0 && (
          <button type="button" class="chip" onClick={earlier}>
            Show earlier messages
          </button>
        )}
        {rows.slice(from.value).map(({ key, item }) => (
          <Item key={key} item={item} />
        ))}
        {rows.length === 0 && !working.value && <Welcome />}
        {working.value && <Working />}
      </div>
      {!pinned.value && <IconButton icon="down" label="Go to the latest" class="latest" onClick={toEnd} />}
    </div>
  );
}

const openings = [
  ["/smol-plan", "Plan a change"],
  ["/smol-review", "Review my work"],
  ["/smol-map", "Map the code"],
] as const;

function Welcome(): VNode {
  if (!state.value?.model) {
    return (
      <Empty title="First, a model">
        <p>Save a provider's API key, or use a model that runs on this machine.</p>
        <div class="actions">
          <button type="button" class="button primary" onClick={() => send("/login")}>
            Add an API key
          </button>
          <button type="button" class="button" onClick={() => send("/llama")}>
            Find a local model
          </button>
        </div>
      </Empty>
    );
  }
  return (
    <Empty title="What shall we work on?">
      <p>
        Describe a task. <kbd>/</kbd> lists the commands, and <kbd>!</kbd> runs one in the shell.
      </p>
      <div class="actions">
        {openings.map(([command, label]) => (
          <button key={command} type="button" class="button" onClick={() => mention(command)}>
            {label}
          </button>
        ))}
      </div>
    </Empty>
  );
}
