import { useSignal } from "@preact/signals";
import type { ComponentChildren, VNode } from "preact";
import { complain } from "../model/messages";
import { type Digest, read } from "./archive";

/** A session's digest. What has a place in the conversation leads there. */
export function Outline({ digest, onJump }: { digest: Digest; onJump: (message: number) => void }): VNode {
  const turns = useSignal(digest.turns ?? []);
  const more = async (): Promise<void> => {
    const known = turns.value;
    const next = await read<Digest>("digest", { id: digest.id, offset: known.length }).catch(complain);
    turns.value = [...known, ...(next?.turns ?? [])];
  };
  const link = (message: number, title: string, detail?: string): VNode => (
    <button type="button" class="stack" onClick={() => onJump(message)}>
      <span>{title}</span>
      {detail && <small>{detail}</small>}
    </button>
  );
  return (
    <nav class="outline scroll" aria-label="Outline">
      <Part title="Left open" items={digest.open_ends} />
      <Part
        title="Turns"
        items={turns.value.map(({ prompt, ending }) => link(prompt.id || 1, prompt.text || "The start", ending.text))}
      />
      <div class="actions">
        {turns.value.length < digest.total_turns && (
          <button type="button" class="chip" onClick={more}>
            {(digest.total_turns - turns.value.length).toLocaleString("en")} more turns
          </button>
        )}
        <button type="button" class="chip" onClick={() => onJump(digest.last_message_id)}>
          Go to the end
        </button>
      </div>
      <Part title="Files edited" items={digest.files?.map(({ path }) => path)} />
      <Part
        title="Commits"
        items={digest.commits?.map(({ hash, subject, message_id }) => link(message_id, subject ?? hash, subject && hash))}
      />
      <Part title="Subagents" items={digest.subagents?.map(({ first_message_id, task }) => link(first_message_id, task))} />
    </nav>
  );
}

function Part({ title, items }: { title: string; items?: ComponentChildren[] }): VNode | null {
  if (!items?.length) return null;
  return (
    <>
      <h3>{title}</h3>
      <ul>
        {items.map((item, i) => (
          <li key={i}>{item}</li>
        ))}
      </ul>
    </>
  );
}
