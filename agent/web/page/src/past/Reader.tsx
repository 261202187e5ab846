import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { goToPast } from "../model/address";
import { complain } from "../model/messages";
import { Empty, IconButton } from "../views/controls";
import { useLoad } from "../views/useLoad";
import { continueHere, forget } from "./actions";
import { type Digest, read } from "./archive";
import { Origin } from "./Hits";
import { Messages } from "./Messages";
import { Outline } from "./Outline";
import { type Place, place } from "./place";

/** Leaves the session, with the focus on its row in the list. */
function back(): void {
  const row = document.querySelector<HTMLElement>(".hits [aria-current=true] button");
  goToPast();
  requestAnimationFrame(() => (row ?? document.getElementById("past-query"))?.focus());
}

/** A session as a conversation. Its messages do not wait for its digest, which reads more of it. */
export function Reader({ at }: { at: Place }): VNode {
  const { data: digest, error } = useLoad(() => read<Digest>("digest", { id: at.session })).value;
  const outlined = useSignal(false);
  const jump = (message: number): void => {
    outlined.value = false;
    place.value = { ...at, message, note: undefined };
  };
  return (
    <section
      class="reader"
      aria-label="Session"
      data-outlined={outlined.value}
      onKeyDown={({ key }) => key === "Escape" && back()}
    >
      <header class="bar">
        <IconButton icon="back" label="Back to the search" onClick={back} />
        <span class="grow stack">
          <h2 class="clip">{digest?.title}</h2>
          {digest && <Origin of={digest} />}
        </span>
      </header>
      {error ? (
        <Empty icon="alert" title="This session cannot be shown">
          <p>{error}</p>
        </Empty>
      ) : (
        <>
          <div class="actions">
            <button
              type="button"
              class="button small outline-button"
              aria-pressed={outlined.value}
              onClick={() => (outlined.value = !outlined.value)}
            >
              Outline
            </button>
            <Actions digest={digest} />
          </div>
          {at.note && <p class="hint note">{at.note}</p>}
          <div class="sheets">
            <Messages key={at} at={at} />
            {digest && <Outline digest={digest} onJump={jump} />}
          </div>
        </>
      )}
    </section>
  );
}

function Actions({ digest }: { digest?: Digest }): VNode {
  const copied = useSignal(false);
  const button = (label: string, act: (digest: Digest) => Promise<unknown>, title?: string): VNode => (
    <button
      type="button"
      class="button small"
      title={title}
      disabled={!digest}
      onClick={() => digest && act(digest).catch(complain)}
    >
      {label}
    </button>
  );
  const copy = ({ resume }: Digest): Promise<unknown> => navigator.clipboard.writeText(resume).then(() => (copied.value = true));
  const command = digest?.resume.startsWith("smol sessions show") ? "show command" : "resume command";
  return (
    <>
      {button("Continue here", continueHere)}
      {button(copied.value ? "Copied" : `Copy ${command}`, copy, digest?.resume)}
      {button("Forget", forget)}
    </>
  );
}
