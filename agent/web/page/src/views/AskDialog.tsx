import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { ask, send } from "../model/input";
import { request } from "../model/session";
import type { Ask, Reply } from "../model/types";
import { Dialog, onEnter } from "./controls";
import { Icon } from "./Icon";
import { useLoad } from "./useLoad";
import { useOptions } from "./useOptions";

function answer(input?: string): void {
  ask.value = undefined;
  if (input) send(input);
}

/** A slash command's question: a list to pick from, or a secret to type. */
export function AskDialog({ asked }: { asked: Ask }): VNode {
  return (
    <Dialog title={asked.title} text={asked.text} onClose={() => answer()}>
      {asked.secret ? <Secret command={asked.secret} label={asked.title} /> : <Choices asked={asked} />}
    </Dialog>
  );
}

function Secret({ command, label }: { command: string; label: string }): VNode {
  const typed = useSignal("");
  const submit = (): unknown => typed.value.trim() && answer(`${command} ${typed.value}`);
  return (
    <>
      <input
        type="password"
        aria-label={label}
        autocomplete="off"
        onInput={(event) => (typed.value = event.currentTarget.value)}
        onKeyDown={onEnter(submit)}
      />
      <div class="actions">
        <button type="button" class="button primary" disabled={!typed.value.trim()} onClick={submit}>
          Save
        </button>
      </div>
    </>
  );
}

function Choices({ asked }: { asked: Ask }): VNode {
  const typed = useSignal("");
  const found = useLoad(() =>
    asked.search ? request<Reply>("send", { text: `${asked.search} ${typed.value}` }) : undefined,
  ).value;
  const words = asked.search ? [] : typed.value.toLowerCase().split(/\s+/);
  const items = ((found.data?.ask ?? asked).choices ?? []).filter(({ label, detail = "" }) =>
    words.every((word) => `${label} ${detail}`.toLowerCase().includes(word)),
  );
  const first = typed.value ? 0 : items.findIndex(({ current }) => current);
  const options = useOptions(
    { label: asked.title, items, typed: typed.value, first: Math.max(first, 0) },
    ({ tree, label, detail, current }) => (
      <>
        {tree && <code>{tree}</code>}
        <span class="grow stack">
          <span class="clip">{label}</span>
          {detail && <small class="clip">{detail}</small>}
        </span>
        {current && <Icon name="check" />}
      </>
    ),
    ({ input }) => answer(input),
  );
  const { chosen } = options;
  return (
    <>
      <input
        aria-label="Search"
        placeholder="Search"
        role="combobox"
        aria-expanded
        {...options.field}
        onKeyDown={options.onKey}
        onInput={(event) => (typed.value = event.currentTarget.value)}
      />
      {options.list}
      {items.length === 0 && <p class="hint">{found.error ?? "Nothing matches."}</p>}
      {chosen?.save && (
        <div class="actions">
          <button type="button" class="button" onClick={() => answer(chosen.save)}>
            Make {chosen.label} the default
          </button>
        </div>
      )}
    </>
  );
}
