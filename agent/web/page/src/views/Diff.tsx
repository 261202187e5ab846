import type { VNode } from "preact";
import { useState } from "preact/hooks";

/** How many lines are drawn before the user asks for all. */
const firstLines = 400;

/** The lines of a unified diff from its first hunk on, so that a removed "-- comment" is not taken for a header. */
function hunks(diff: string): string[] {
  return diff
    .slice(Math.max(0, diff.search(/^@@ /m)))
    .replace(/\n$/, "")
    .split(/\r?\n/);
}

export function tally(diff: string): { added: number; removed: number } {
  const count = (mark: string): number => hunks(diff).filter((line) => line[0] === mark).length;
  return { added: count("+"), removed: count("-") };
}

/** How many lines some diffs add and remove. */
export function Tally({ diffs }: { diffs: string[] }): VNode {
  const sum = (which: "added" | "removed"): number => diffs.reduce((lines, diff) => lines + tally(diff)[which], 0);
  return (
    <>
      {sum("added") > 0 && <ins>+{sum("added")}</ins>}
      {sum("removed") > 0 && <del>−{sum("removed")}</del>}
    </>
  );
}

export function Diff({ diff, numbered = true }: { diff: string; numbered?: boolean }): VNode {
  const [limit, setLimit] = useState(firstLines);
  const lines = hunks(diff);
  let number = 0;
  return (
    <div class={numbered ? "diff" : "diff unnumbered"}>
      <div>
        {lines.slice(0, limit).map((line, i) => {
          const start = line.match(/^@@ \S+ \+(\d+)/)?.[1];
          if (start) number = Number(start);
          if (start) return i > 0 && <hr key={i} />;
          const Line = ({ "+": "ins", "-": "del" } as const)[line.charAt(0)] ?? "span";
          return (
            <Line key={i} data-number={numbered && /^[+ ]/.test(line) ? number++ : ""}>
              <span>{line.charAt(0)}</span>
              <span>{line.slice(1)}</span>
            </Line>
          );
        })}
        {lines.length > limit && (
          <button type="button" class="chip" onClick={() => setLimit(lines.length)}>
            Show the other {lines.length - limit} lines
          </button>
        )}
      </div>
    </div>
  );
}
