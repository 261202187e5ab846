import type { Signal } from "@preact/signals";
import type { VNode } from "preact";
import { openFile } from "../model/buffers";
import { explain } from "../model/messages";
import type { Called, Offered, Said } from "../model/transcript";
import { IconButton } from "./controls";
import { Diff, Tally, tally } from "./Diff";
import { Fold } from "./Fold";
import { Icon } from "./Icon";
import { Markdown } from "./Markdown";

/** One row of a conversation. */
export function Item({ item }: { item: Signal<Said | Called | Offered> }): VNode {
  const row = item.value;
  switch (row.kind) {
    case "tool":
      return <ToolCall {...row} />;
    case "file":
      return (
        <p>
          <a href={row.url} download={row.name}>
            Download {row.name}
          </a>
        </p>
      );
    case "text":
    case "output":
      return <Markdown text={row.text} />;
    case "reasoning":
    case "compacted":
      return (
        <Fold kind="thought" summary={row.kind === "reasoning" ? "Thinking" : "The conversation so far was summarised"}>
          {() => <Markdown text={row.text} />}
        </Fold>
      );
    default:
      return <p class={`said ${row.kind}`}>{row.kind === "error" ? explain(row.text) : row.text}</p>;
  }
}

function ToolCall({ tool, running, subagent }: Called): VNode {
  const { added, removed } = tally(tool.diff ?? "");
  const path = ["read", "write", "edit"].includes(tool.name) && !tool.failed && tool.args?.path;
  const summary = (
    <>
      <b>{tool.name}</b>
      <code class="clip">{tool.title}</code>
      {path && <IconButton icon="outside" label={`Open ${path}`} onClick={() => openFile(String(path))} />}
      <span class="grow" />
      <Tally diffs={[tool.diff ?? ""]} />
      {(tool.ms ?? 0) >= 1000 && <small>{((tool.ms ?? 0) / 1000).toFixed(1)} s</small>}
      <span
        role="img"
        aria-label={running ? "Running" : tool.failed ? "Failed" : "Done"}
        class={running ? "spinner" : tool.failed ? "failure" : "success"}
      >
        {!running && <Icon name={tool.failed ? "close" : "check"} />}
      </span>
    </>
  );
  // The title is cut, and does not hold every argument.
  const args = tool.name === "bash" && tool.args?.command ? String(tool.args.command) : JSON.stringify(tool.args, null, 2);
  const last = subagent?.rows.at(-1)?.item.value;
  const repeated = last?.kind === "text" && last.text.trim() === tool.output?.trim();
  const live = running && (!!subagent || !!tool.output);
  const shown = running ? !!tool.output : !repeated;
  return (
    <Fold kind="tool" summary={summary} open={tool.byUser || (!!tool.diff && added + removed <= 40) || live}>
      {() => (
        <>
          {!path && args !== tool.title && !subagent?.rows.length && <pre class="arguments">{args}</pre>}
          {subagent?.rows.length ? (
            <div class="subagent">
              {subagent.rows.map(({ key, item }) => (
                <Item key={key} item={item} />
              ))}
            </div>
          ) : null}
          {tool.diff ? <Diff diff={tool.diff} /> : shown && <pre>{tool.output || "No output."}</pre>}
        </>
      )}
    </Fold>
  );
}
