// The terminal's code, loaded when its tab first opens. It imports nothing of the page, so its bundle seldom changes.
import { FitAddon } from "@xterm/addon-fit";
import { Terminal } from "@xterm/xterm";

/** Opens a terminal that fills its parent until it is stopped. */
export function createTerminal(parent: HTMLElement, stop: AbortSignal): Terminal {
  const { fontFamily } = getComputedStyle(parent);
  const terminal = new Terminal({ fontFamily, fontSize: 13, lineHeight: 1.2, scrollback: 5000, minimumContrastRatio: 4.5 });
  const fit = new FitAddon();
  terminal.loadAddon(fit);
  terminal.open(parent);
  const refit = (): unknown => parent.clientWidth > 0 && fit.fit();
  const observer = new ResizeObserver(refit);
  observer.observe(parent);
  refit();
  stop.addEventListener("abort", () => {
    observer.disconnect();
    terminal.dispose();
  });
  return terminal;
}
