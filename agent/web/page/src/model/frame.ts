// The addresses of the app in the panel. agent/web/apps.go says why one on this machine is shown through the server.
import { call } from "./api";

/** Reads "3000", ":3000/cart", "localhost:3000" or a whole address. */
export function parseAddress(typed: string): string {
  const named = typed.trim().replace(/^:?(\d+)(?=$|\/)/, "localhost:$1");
  const url = URL.parse(named.includes("://") ? named : `http://${named}`);
  if (!url || !/^https?:$/.test(url.protocol)) throw new Error("Give a port, or an address that starts with http or https");
  if (isLocal(url.href) && url.port === location.port)
    throw new Error("That is smol's own address. Give the address of your app");
  return url.href;
}

export function isLocal(address: string): boolean {
  const url = URL.parse(address);
  return url?.protocol === "http:" && ["127.0.0.1", "localhost", "[::1]"].includes(url.hostname);
}

/** The address at which the server shows a local app, or nothing while that does not answer. */
export async function throughServer(address: string): Promise<string> {
  const { hostname, port, pathname, search, hash } = new URL(address);
  const origin = await call<string>("app", { text: hostname, port: Number(port || 80) });
  return origin && origin + pathname + search + hash;
}
