import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { complain } from "../model/messages";
import { request, state } from "../model/session";
import type { Approval } from "../model/types";
import { onEnter } from "./controls";
import { Diff } from "./Diff";
import { Icon } from "./Icon";

/** The first approval that waits. It never takes the focus: a key meant for something else must not answer it. */
export function Approvals(): VNode {
  const [first, ...others] = state.value?.approvals ?? [];
  return <div aria-live="assertive">{first && <Card key={first.id} approval={first} more={others.length} />}</div>;
}

function Card({ approval, more }: { approval: Approval; more: number }): VNode {
  const reason = useSignal("");
  // Scroll bars are often invisible, and what is allowed must not seem to end where its box does.
  const card = useRef<HTMLElement>(null);
  const cut = useSignal(false);
  useLayoutEffect(() => {
    const boxes = [...(card.current?.querySelectorAll("pre, .diff") ?? [])];
    const observer = new ResizeObserver(() => {
      cut.value = boxes.some((box) => box.scrollHeight > box.clientHeight || box.scrollWidth > box.clientWidth);
    });
    for (const box of boxes) observer.observe(box);
    return () => observer.disconnect();
  }, [cut]);
  const answer = (decision: string): void => {
    request("answer", { approval: approval.id, decision, text: reason.value }).catch(complain);
    document.getElementById("composer")?.focus();
  };
  // The second half of a double click would land on the next approval.
  const button = (label: string, decision: string, look = ""): VNode => (
    <button type="button" class={`button ${look}`} onClick={({ detail }) => detail < 2 && answer(decision)}>
      {label}
    </button>
  );
  return (
    <section class="approval" aria-label="Approval" ref={card}>
      <h2>
        <Icon name="shield" />
        <span class="grow">Allow {approval.tool}?</span>
        {more > 0 && <small>{more} more to come</small>}
      </h2>
      <p>{approval.reason}</p>
      {approval.command && <pre>{approval.command}</pre>}
      {approval.diff && <pre>{approval.diff.match(/^\+\+\+ (?:b\/)?(.*)/m)?.[1]}</pre>}
      {approval.diff && <Diff diff={approval.diff} />}
      {cut.value && <p class="cut">There is more than fits. Scroll to read all of it.</p>}
      <div class="actions">
        {button("Allow once", "once", "primary")}
        {button(`Allow ${approval.scope} for the session`, "session")}
        <span class="grow deny">
          <input
            aria-label="Why not"
            placeholder="Why not? (optional)"
            onInput={(event) => (reason.value = event.currentTarget.value)}
            onKeyDown={onEnter(() => answer("no"))}
          />
          {button("Deny", "no")}
        </span>
      </div>
    </section>
  );
}
