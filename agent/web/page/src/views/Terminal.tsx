import { effect, useSignal } from "@preact/signals";
import type { Terminal as Xterm } from "@xterm/xterm";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { keepTrying, listen, socket } from "../model/api";
import { dark } from "../model/layout";
import { workspace } from "../model/session";
import { useLoad } from "./useLoad";

const themes = {
  light: { background: "#fdfdfb", foreground: "#23252a", cursor: "#0f7b6c", selectionBackground: "#0f7b6c33" },
  dark: { background: "#1a1b1e", foreground: "#e4e4e1", cursor: "#4cc5b0", selectionBackground: "#4cc5b044" },
};

export function Terminal({ shown }: { shown: boolean }): VNode {
  const { data: library, error } = useLoad(() => import("../lazy/xterm")).value;
  const parent = useRef<HTMLDivElement>(null);
  const ended = useSignal(false);
  const terminal = useSignal<Xterm>();
  const xterm = terminal.value;
  const running = !ended.value;

  useLayoutEffect(() => {
    if (!library || !parent.current) return;
    const life = new AbortController();
    const opened = library.createTerminal(parent.current, life.signal);
    const recolour = effect(() => {
      opened.options.theme = themes[dark.value ? "dark" : "light"];
    });
    terminal.value = opened;
    return () => {
      recolour();
      life.abort();
    };
  }, [library, terminal]);
  useLayoutEffect(() => {
    if (!xterm || !running) return;
    const life = new AbortController();
    keepTrying(life.signal, () => attach(xterm, life.signal)).then(() => (ended.value = true));
    return () => life.abort();
  }, [xterm, running, ended]);
  useLayoutEffect(() => {
    if (shown && running) xterm?.focus();
  }, [shown, running, xterm]);

  return (
    <>
      {error && <p class="hint failure">The terminal did not load. Reload the page.</p>}
      <div class="shell" ref={parent} />
      {running && <small class="way-out">Tab goes to the shell. Shift+F6 goes to the panel's tabs, F6 to the message.</small>}
      {!running && (
        <div class="tools ended">
          <span class="grow">The shell has ended.</span>
          <button type="button" class="button small" onClick={() => (ended.value = false)}>
            Start another
          </button>
        </div>
      )}
    </>
  );
}

/** Joins a terminal to the workspace's shell, and tells whether that has ended. */
async function attach(xterm: Xterm, stop: AbortSignal): Promise<boolean> {
  const shell = socket("terminal", { workspace: workspace.value });
  const tell = (message: object): unknown => shell.readyState === WebSocket.OPEN && shell.send(JSON.stringify(message));
  const tellSize = (): unknown => tell({ cols: xterm.cols, rows: xterm.rows });
  // The first message is the past. The terminal's answers to old queries in it would reach the shell as typing.
  let live = false;
  const listeners = [xterm.onData((keys) => live && tell({ keys })), xterm.onResize(tellSize)];
  shell.onopen = tellSize;
  const ended = await listen<ArrayBuffer>(shell, stop, (output) => {
    if (!live) xterm.reset();
    xterm.write(new Uint8Array(output), () => {
      live = true;
      tell({ drawn: true });
    });
  });
  for (const listener of listeners) listener.dispose();
  return ended;
}
