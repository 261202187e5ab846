import { Fragment, type VNode } from "preact";
import { Diff, Tally } from "../views/Diff";
import { Fold } from "../views/Fold";
import { Icon } from "../views/Icon";
import { InWorkspace, Markdown } from "../views/Markdown";
import type { Step } from "./steps";

/** An edit with a diff of at most this many lines is shown unfolded. */
const shortDiff = 40;

export function StepRow({ step, isHit }: { step: Step; isHit: boolean }): VNode {
  return (
    <div class={isHit ? "step hit" : "step"} tabIndex={isHit ? -1 : undefined}>
      <InWorkspace.Provider value={false}>
        <Content step={step} isHit={isHit} />
      </InWorkspace.Provider>
    </div>
  );
}

function Content({ step, isHit }: { step: Step; isHit: boolean }): VNode {
  const { kind, text } = step.message;
  switch (kind) {
    case "user":
      return <p class="said user">{text}</p>;
    case "assistant":
      return <Markdown text={text} />;
    case "reasoning":
    case "summary":
      return (
        <Fold kind="thought" open={isHit} summary={kind === "reasoning" ? "Thinking" : "The conversation so far was summarised"}>
          {() => <Markdown text={text} />}
        </Fold>
      );
    default:
      return <Call step={step} isHit={isHit} />;
  }
}

function Call({ step, isHit }: { step: Step; isHit: boolean }): VNode {
  const { message } = step;
  // The call of an output may be out of the range that has been read.
  const [output, line] = message.kind === "output" ? [message, "output"] : [step.output, message.text];
  const [, name, args = ""] = line.match(/^(\S*)\s?(.*)/s) ?? [];
  const { edits = [] } = message;
  const diffs = edits.map(({ diff }) => diff ?? "");
  const hasDiff = diffs.some(Boolean);
  const title = hasDiff ? [...new Set(edits.map(({ path }) => path))].join(", ") : args.slice(0, 200).split("\n")[0];
  const summary = (
    <>
      <b>{name}</b>
      <code class="clip">{title}</code>
      <span class="grow" />
      <Tally diffs={diffs} />
      {output?.failed && (
        <span role="img" aria-label="Failed" class="failure">
          <Icon name="close" />
        </span>
      )}
    </>
  );
  const isShortEdit = hasDiff && !output?.failed && diffs.join("").split("\n").length <= shortDiff;
  return (
    <Fold kind="tool" summary={summary} open={isHit || isShortEdit}>
      {() => (
        <>
          {!hasDiff && args && <pre class="arguments">{args}</pre>}
          {hasDiff &&
            edits.map(({ kind, path, from, diff }, i) => (
              <Fragment key={i}>
                {edits.length > 1 && (
                  <pre class="arguments">{kind === "written" ? path : `${kind} ${from ? `${from} to ` : ""}${path}`}</pre>
                )}
                {diff && <Diff diff={diff} numbered={false} />}
              </Fragment>
            ))}
          {output && (!hasDiff || output.failed || isHit) && <pre>{output.text}</pre>}
        </>
      )}
    </Fold>
  );
}
