// The archive of every host's sessions, read through the smol server's resources. docs/sessions.md lists them.
import { call } from "../model/api";

export interface Session {
  id: string;
  host: string;
  project: string;
  title: string;
  time: string;
  archived?: boolean;
  gone_folder?: string;
}

export interface Passage {
  message_id: number;
  kind: string;
  failed?: boolean;
  cure?: boolean;
  text: string;
  /** Offsets in UTF-8 bytes. */
  matches?: [number, number][];
}

export interface Hit extends Session {
  message_id: number;
  kind: string;
  snippet: string;
  passages?: Passage[];
}

export interface Page {
  query: string;
  hits: Hit[];
  total: number;
  upper_bound?: boolean;
  waiting?: number;
  notes?: string[];
}

export type Choice = { value: string; label: string; sessions: number };

export interface Message {
  id: number;
  kind: "user" | "assistant" | "reasoning" | "summary" | "call" | "edit" | "output";
  text: string;
  failed?: boolean;
  continued?: boolean;
  call?: number;
  edits?: { kind: "written" | "moved" | "deleted"; path: string; from?: string; diff?: string }[];
}

export interface Range extends Session {
  messages: Message[];
  first_message_id: number;
  last_message_id: number;
}

export interface Digest extends Session {
  branch?: string;
  turns: { prompt: Message; ending: Message; edits?: number }[] | null;
  total_turns: number;
  files?: { path: string; edits: number }[];
  commits?: { hash: string; subject?: string; message_id: number }[];
  subagents?: { first_message_id: number; task: string }[];
  open_ends?: string[];
  last_message_id: number;
  resume: string;
}

export type Blame = { hits: Hit[]; claims: string[]; verdict?: string };

type Variables = Record<string, string | number>;

/** Fills in a URI template. The server wants the variables in the template's order, and all punctuation escaped. */
export function uri(path: string, variables: Variables = {}): string {
  const escaped = (value: string): string =>
    encodeURIComponent(value.toWellFormed()).replace(/[!'()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);
  const pairs = Object.entries(variables).flatMap(([name, value]) => (value ? `${name}=${escaped(String(value))}` : []));
  return `smol://${path}${pairs.length > 0 ? "?" : ""}${pairs.join("&")}`;
}

export function readText(name: string, variables?: Variables): Promise<string> {
  return call("past", { text: uri(`sessions/${name}`, variables) });
}

export async function read<T>(name: string, variables?: Variables): Promise<T> {
  return JSON.parse(await readText(name, variables));
}

/** Cuts a passage into pieces, of which every second one is a match. */
export function pieces({ text, matches = [] }: Passage): string[] {
  const bytes = new TextEncoder().encode(text);
  const cuts = [0, ...matches.flat(), bytes.length];
  return cuts.slice(1).map((end, i) => new TextDecoder().decode(bytes.subarray(cuts[i], end)));
}

export const matchedWords = (passage: Passage): string[] => pieces(passage).filter((_, i) => i % 2 === 1);
