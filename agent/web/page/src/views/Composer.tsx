import { computed, useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { draft, send, sendDraft, stop } from "../model/input";
import { request, session, state } from "../model/session";
import type { State } from "../model/types";
import { IconButton } from "./controls";
import { useLoad } from "./useLoad";
import { useOptions } from "./useOptions";

type Command = { name: string; hint?: string; description: string };

const typingCommand = computed(() => /^\/\S*$/.test(draft.value));

export function Composer(): VNode {
  const field = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => field.current?.focus(), []);
  const commands = useLoad(() => (typingCommand.value && session.value ? request<Command[]>("commands") : undefined)).value.data;
  const typed = draft.value.slice(1);
  const dismissed = useSignal(false); // the list of commands, until the next key
  const listing = typingCommand.value && !dismissed.value;
  const items = listing && commands ? commands.filter(({ name }) => name.includes(typed)) : [];
  const rank = ({ name }: Command): number => Number(name === typed) + Number(name.startsWith(typed));
  const complete = ({ name }: Command): void => {
    draft.value = `/${name} `;
    field.current?.focus();
  };
  const options = useOptions(
    { label: "Commands", items: items.sort((a, b) => rank(b) - rank(a)), typed },
    ({ name, hint, description }) => (
      <>
        <code>
          /{name} <small>{hint}</small>
        </code>
        <small class="grow clip">{description}</small>
      </>
    ),
    complete,
  );
  const now = state.value;
  const onKeyDown = (event: KeyboardEvent): unknown => {
    const { key, shiftKey, altKey, isComposing } = event;
    const { chosen } = options;
    if (isComposing) return;
    if (key === "Escape" && listing) {
      dismissed.value = true;
      return;
    }
    if (key === "Escape" && now?.busy && !event.repeat) return stop();
    if (key === "Enter" && !shiftKey && (!chosen || chosen.name === typed)) {
      event.preventDefault();
      return now && sendDraft(altKey ? "followUp" : "");
    }
    if (key === "Tab" && !shiftKey && chosen) {
      event.preventDefault();
      return complete(chosen);
    }
    return options.onKey(event);
  };
  return (
    <div class="composer">
      {options.list}
      {now?.queue?.map(({ text, delivery }, i) => (
        <p key={i} class="queued">
          <small>{delivery === "steer" ? "Next step" : "Afterwards"}</small>
          <span class="clip">{text}</span>
        </p>
      ))}
      <textarea
        id="composer"
        aria-label="Message"
        placeholder={now?.busy ? "Steer the agent, or Esc to stop it" : "Ask, or type / for commands"}
        rows={Math.min(draft.value.split("\n").length, 10)}
        value={draft.value}
        ref={field}
        {...options.field}
        onKeyDown={onKeyDown}
        onInput={(event) => {
          draft.value = event.currentTarget.value;
          dismissed.value = false;
        }}
      />
      <div class="status">
        {now ? <Status {...now} /> : <span class="grow" />}
        {/* Stop takes the place of Send, so the second half of a double click would land on it. */}
        {now?.busy && <IconButton icon="stop" label="Stop" class="round" onClick={({ detail }) => detail < 2 && stop()} />}
        {(!now?.busy || draft.value) && (
          <IconButton
            icon="up"
            label="Send"
            class="round primary"
            disabled={!now || !draft.value.trim()}
            onClick={() => sendDraft()}
          />
        )}
      </div>
    </div>
  );
}

function Status({ model, mode, thinking, role, jobs, contextUsed, contextSize, cost, costUnknown }: State): VNode {
  const chip = (command: string, label: string, value: string): VNode => (
    <button
      type="button"
      class="chip"
      data-value={value}
      title={label}
      aria-label={`${label}: ${value}`}
      onClick={() => send(command)}
    >
      <span class="clip">{value}</span>
    </button>
  );
  return (
    <>
      {chip("/model", "Model", model.slice(model.indexOf("/") + 1) || "no model")}
      {chip("/mode", "Mode", mode === "ro" ? "read-only" : mode)}
      {thinking !== "off" && chip("/thinking", "Thinking", thinking)}
      {role && chip("/leave", "Leave the role", role)}
      {jobs && chip("/jobs", "Background jobs", jobs.length === 1 ? "1 job" : `${jobs.length} jobs`)}
      <small class="grow usage clip" title={`${contextUsed} of ${contextSize || "?"} tokens of context`}>
        {contextUsed > 0 && contextSize > 0 && `${Math.ceil((100 * contextUsed) / contextSize)}% of context`}
        {cost > 0 && ` · ${costUnknown ? "over " : ""}$${cost.toFixed(cost < 0.1 ? 3 : 2)}`}
        {cost === 0 && costUnknown && " · cost unknown"}
      </small>
    </>
  );
}
