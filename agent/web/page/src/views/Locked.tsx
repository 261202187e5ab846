import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { unlock } from "../model/address";
import { hadToken } from "../model/api";
import { explain } from "../model/messages";
import { Empty } from "./controls";

/** Stands in for the whole page while it lacks the server's token. An installed app has no address bar to put a link in. */
export function Locked(): VNode {
  const failure = useSignal("");
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => field.current?.focus(), []);
  const offer = (input: HTMLInputElement): void => {
    unlock(input.value).catch((error) => {
      failure.value = explain(error);
      input.select(); // so that the next paste replaces it
    });
  };
  return (
    <main class="locked">
      <Empty title={hadToken() ? "smol has a new link" : "smol needs its link"}>
        <p>
          Each start of <code>smol-agent --web</code> prints one. Paste it here, or open it in this browser
          {hadToken() ? ", and this window goes on where it was." : "."}
        </p>
        <input
          type="password"
          aria-label="Link"
          placeholder={`${location.origin}/#token=…`}
          autocomplete="off"
          ref={field}
          onInput={({ currentTarget, data, inputType }) =>
            (inputType !== "insertText" || data?.length !== 1) && !inputType.startsWith("delete") && offer(currentTarget)
          }
          onKeyDown={({ key, currentTarget }) => key === "Enter" && offer(currentTarget)}
        />
        <p class="failure" role="alert">
          {failure.value}
        </p>
        <small>Lost the link? Run the command again in any terminal.</small>
      </Empty>
    </main>
  );
}
