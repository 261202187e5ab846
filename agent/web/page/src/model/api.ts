// Calls and sockets to the server, each with the token.
import { signal } from "@preact/signals";

/** How the latest request went. "locked" is for want of the right token. */
export const link = signal<"up" | "down" | "locked">("up");

/** The server's own "no": unlike a lost link, trying again will not help. */
export class Refusal extends Error {}

// It is read afresh each time, so a link opened in one window unlocks the others.
const token = (): string => localStorage.getItem("token") ?? "";

export const hadToken = (): boolean => token() !== "";

export async function call<T>(name: string, args: object = {}, bearer = token()): Promise<T> {
  const request = { method: "POST", headers: { Authorization: `Bearer ${bearer}` }, body: JSON.stringify(args) };
  const response = await fetch(`/api/${name}`, request).catch(() => undefined);
  link.value = !response ? "down" : response.status === 401 ? "locked" : "up";
  if (!response) throw new Error("smol-agent is not answering. Is it still running?");
  if (response.ok) return response.json();
  throw new (response.status === 400 ? Refusal : Error)((await response.text()).trim());
}

/** Keeps a token if the server takes it, so that an old link cannot replace a good one, and tells whether it did. */
export async function offerToken(offered: string): Promise<boolean> {
  try {
    await call("ping", {}, offered);
    localStorage.setItem("token", offered);
    return true;
  } catch {
    await call("ping").catch(() => undefined); // sets `link` by the token that we have
    return false;
  }
}

export function socket(name: string, query: Record<string, string> | string[][]): WebSocket {
  return new WebSocket(`ws://${location.host}/api/${name}?${new URLSearchParams(query)}`, ["smol", token()]);
}

/** Passes on a socket's messages until it closes, and tells whether the server meant that as the end. */
export function listen<T>(source: WebSocket, stop: AbortSignal | undefined, receive: (data: T) => void): Promise<boolean> {
  const close = (): void => source.close();
  source.binaryType = "arraybuffer";
  source.onmessage = ({ data }) => receive(typeof data === "string" ? JSON.parse(data) : data);
  stop?.addEventListener("abort", close);
  return new Promise((resolve) => {
    source.onclose = ({ code }) => {
      stop?.removeEventListener("abort", close);
      resolve(code === 1000);
    };
  });
}

/** Repeats an attempt until it reports that it is over, is refused, or is stopped. */
export async function keepTrying(stop: AbortSignal | undefined, attempt: () => Promise<boolean>): Promise<void> {
  while (!stop?.aborted) {
    try {
      if (await attempt()) return;
    } catch (error) {
      if (error instanceof Refusal) throw error;
    }
    await new Promise((resolve) => setTimeout(resolve, 500));
  }
}
