// Folds events into the rows of a conversation. Each row is a signal, so a streamed piece redraws only its own.
import { type Signal, signal } from "@preact/signals";
import type { AgentEvent, TextKind, ToolUse } from "./types";

export type Said = { kind: TextKind | "error"; text: string };
export type Called = { kind: "tool"; tool: ToolUse; running: boolean; subagent?: Transcript };
export type Offered = { kind: "file"; name: string; url: string };
export type Row = { key: number; item: Signal<Said | Called | Offered> };

let keys = 0;

export class Transcript {
  readonly key = keys++;
  #rows: Row[] = [];
  #version = signal(0);
  #reply: Row[] = []; // the rows of the reply that is streaming
  #calls = new Map<string, Row>();
  #subagents = new Map<string, Transcript>();
  #lastHeard = Date.now();
  #running = new Set<string>(); // the ids of open calls
  #afterCall = false; // nothing has been said since the model's last call

  get rows(): readonly Row[] {
    this.#version.value;
    return this.#rows;
  }

  /** For how many seconds the model has been awaited without a word. It is not awaited while a tool runs. */
  silence(): number {
    if (this.#running.size === 0) return Math.floor((Date.now() - this.#lastHeard) / 1000);
    return Math.min(...[...this.#running].map((id) => this.#subagents.get(id)?.silence() ?? 0));
  }

  /** Adds a link that downloads a file. */
  offer({ name, text }: { name: string; text: string }): void {
    // With this type it is saved, and never opened as a page of our origin.
    this.#add({ kind: "file", name, url: URL.createObjectURL(new Blob([text], { type: "application/octet-stream" })) });
  }

  apply(event: AgentEvent): void {
    this.#lastHeard = Date.now();
    if (event.task) {
      this.#subagent(event.task).apply({ ...event, task: undefined });
      return;
    }
    switch (event.type) {
      case "text":
      case "reasoning":
        this.#extend(event.type, event.text ?? "");
        break;
      case "discard":
        this.#rows = this.#rows.filter((row) => !this.#reply.includes(row));
        this.#version.value++;
        this.#reply = [];
        break;
      case "reply_end":
        this.#reply = [];
        break;
      case "done":
        this.#reply = [];
        if (event.error) this.#add({ kind: "error", text: event.error });
        else if (this.#afterCall) this.#add({ kind: "notice", text: "The model ended its turn without an answer." });
        this.#afterCall = false;
        this.#running.clear();
        break;
      case "tool_start":
      case "tool_end":
        this.#call(event.tool, event.type === "tool_start");
        break;
      case "tool_output":
        this.#showOutput(event.tool.id, event.tool.output);
        break;
      case "user":
      case "output":
      case "notice":
      case "warning":
      case "compacted":
        this.#add({ kind: event.type, text: event.text ?? "" });
    }
  }

  #add(item: Said | Called | Offered): Row {
    const row = { key: keys++, item: signal(item) };
    this.#rows.push(row);
    this.#version.value++;
    return row;
  }

  #extend(kind: "text" | "reasoning", piece: string): void {
    if (kind === "text" && piece.trim()) this.#afterCall = false;
    const last = this.#reply.at(-1)?.item;
    if (last?.value.kind === kind) last.value = { kind, text: last.value.text + piece };
    else this.#reply.push(this.#add({ kind, text: piece }));
  }

  #call(tool: ToolUse, running: boolean): void {
    const item: Called = { kind: "tool", tool, running, subagent: tool.name === "task" ? this.#subagent(tool.id) : undefined };
    const started = running ? undefined : this.#calls.get(tool.id);
    if (started) started.item.value = item;
    else this.#calls.set(tool.id, this.#add(item));
    this.#afterCall = !tool.byUser;
    if (running) this.#running.add(tool.id);
    else this.#running.delete(tool.id);
    if (!running) this.#subagents.delete(tool.id); // some models use an id again
  }

  #showOutput(id: string, output?: string): void {
    const item = this.#calls.get(id)?.item;
    if (item?.value.kind === "tool") item.value = { ...item.value, tool: { ...item.value.tool, output } };
  }

  #subagent(id: string): Transcript {
    const found = this.#subagents.get(id) ?? new Transcript();
    this.#subagents.set(id, found);
    return found;
  }
}
