import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { complain } from "../model/messages";
import { workspace } from "../model/session";
import { recall, remember } from "../model/storage";
import { Empty, IconButton } from "./controls";

/** Reads "3000", ":3000/cart", "localhost:3000" or a whole address. */
function parse(typed: string): string {
  const named = typed.trim().replace(/^:?(\d+)(?=$|\/)/, "localhost:$1");
  const url = URL.parse(named.includes("://") ? named : `http://${named}`);
  if (!url || !/^https?:$/.test(url.protocol)) throw new Error("Give a port, or an address that starts with http or https");
  if (["127.0.0.1", "localhost"].includes(url.hostname) && url.port === location.port) {
    throw new Error("That is smol's own address. Give the address of your app");
  }
  return url.href;
}

export function Browser(): VNode {
  const key = `frame ${workspace.value}`;
  const page = useSignal({ url: recall(sessionStorage, key, ""), loads: 0 });
  const typed = useSignal(page.value.url);
  const { url, loads } = page.value;
  const load = (address: string): void => {
    try {
      typed.value = parse(address);
      page.value = { url: typed.value, loads: loads + 1 };
      remember(sessionStorage, key, typed.value);
    } catch (error) {
      complain(error);
    }
  };
  return (
    <>
      <div class="tools">
        <input
          class="grow"
          aria-label="Address"
          placeholder="localhost:3000"
          spellcheck={false}
          value={typed.value}
          onInput={(event) => (typed.value = event.currentTarget.value)}
          onKeyDown={(event) => event.key === "Enter" && load(typed.value)}
        />
        <IconButton icon="refresh" label="Load the page again" disabled={!typed.value} onClick={() => load(typed.value)} />
        <IconButton
          icon="outside"
          label="Open in a new window"
          disabled={!url}
          onClick={() => open(url, "_blank", "noreferrer")}
        />
      </div>
      {url ? (
        // The app keeps its own origin, for its storage and its requests. That is never ours, which refuses to be framed.
        <iframe
          key={loads}
          src={url}
          title="Your app"
          sandbox="allow-scripts allow-same-origin allow-forms allow-modals allow-popups"
        />
      ) : (
        <Empty icon="globe" title="See your app here">
          <p>Start it in the terminal, then give its port or address above.</p>
        </Empty>
      )}
    </>
  );
}
