import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { keepTrying } from "../model/api";
import { isLocal, parseAddress, throughServer } from "../model/frame";
import { complain } from "../model/messages";
import { workspace } from "../model/session";
import { recall, remember } from "../model/storage";
import { Empty, IconButton, onEnter } from "./controls";

export function Browser(): VNode {
  const key = `frame ${workspace.value}`;
  const opened = useSignal({ url: recall(sessionStorage, key, ""), loads: 0 });
  const current = useSignal(opened.value.url); // where the app has gone since
  const typed = useSignal(opened.value.url);
  const direct = useSignal(recall(sessionStorage, `${key} direct`, false));
  const arrive = (url: string): void => {
    if (typed.value === current.value) typed.value = url;
    current.value = url;
    remember(sessionStorage, key, url);
  };
  const load = (address: string): void => {
    try {
      typed.value = parseAddress(address);
      arrive(typed.value);
      opened.value = { url: typed.value, loads: opened.value.loads + 1 };
    } catch (error) {
      complain(error);
    }
  };
  const toggleDirect = (): void => {
    direct.value = !direct.value;
    remember(sessionStorage, `${key} direct`, direct.value);
    load(current.value);
  };
  const { url, loads } = opened.value;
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
          onKeyDown={onEnter(() => load(typed.value))}
        />
        {isLocal(url) && (
          <button
            type="button"
            class="chip"
            title="Show the app at its own origin, if it needs that. The address then does not follow links."
            aria-pressed={direct.value}
            onClick={toggleDirect}
          >
            Direct
          </button>
        )}
        <IconButton icon="refresh" label="Load the page again" disabled={!typed.value} onClick={() => load(typed.value)} />
        <IconButton
          icon="outside"
          label="Open in a new window"
          disabled={!url}
          onClick={() => open(current.value, "_blank", "noreferrer")}
        />
      </div>
      {url ? (
        <Frame key={loads} url={url} direct={direct.value} onMove={arrive} />
      ) : (
        <Empty icon="globe" title="See your app here">
          <p>Start it in the terminal, then give its port or address above.</p>
        </Empty>
      )}
    </>
  );
}

function Frame({ url, direct, onMove }: { url: string; direct: boolean; onMove: (url: string) => void }): VNode | null {
  const source = useSignal(isLocal(url) ? undefined : url); // "" while nothing answers
  const loads = useSignal({ all: 0, followed: 0 });
  const frame = useRef<HTMLIFrameElement>(null);
  useEffect(() => {
    const life = new AbortController();
    const reach = async (): Promise<boolean> => {
      const proxied = await throughServer(url);
      source.value = proxied && direct ? url : proxied;
      return proxied !== "";
    };
    if (isLocal(url)) keepTrying(life.signal, reach).catch(complain);
    const follow = ({ source: sender, origin, data }: MessageEvent): void => {
      const isApp = sender === frame.current?.contentWindow && source.value?.startsWith(`${origin}/`);
      if (!isApp || !String(data?.smolPath).startsWith("/")) return;
      loads.value = { all: loads.value.all, followed: loads.value.all };
      onMove(new URL(url).origin + data.smolPath);
    };
    addEventListener("message", follow, { signal: life.signal });
    return () => life.abort();
  }, []);
  const onLoad = (): void => {
    loads.value = { ...loads.value, all: loads.value.all + 1 };
    if (source.value !== url) frame.current?.contentWindow?.postMessage("smol: where are you?", "*");
  };
  if (source.value === undefined) return null;
  if (source.value === "") {
    return (
      <Empty icon="globe" title={`Nothing answers at ${new URL(url).host}`}>
        <p>Start the app in the terminal. It shows here as soon as it is up.</p>
      </Empty>
    );
  }
  const { all, followed } = loads.value;
  return (
    <>
      {/* The app keeps an origin, for its storage and its requests. That is never ours, which refuses to be framed. */}
      <iframe
        ref={frame}
        src={source.value}
        title="Your app"
        sandbox="allow-scripts allow-same-origin allow-forms allow-modals allow-popups"
        onLoad={onLoad}
      />
      {all > 1 && followed < all && <p class="hint unfollowed">The frame has moved on, and may not be at the address above.</p>}
    </>
  );
}
