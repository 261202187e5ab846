import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import type { colour } from "../lazy/codemirror";
import { complain } from "../model/messages";
import { IconButton } from "./controls";

/** The most characters that get colours: a block that streams is parsed again with each piece. */
const longest = 20_000;

const colourer = signal<typeof colour>();

/** Without the parsers, code stays readable. */
function loadParsers(): void {
  import("../lazy/codemirror").then(
    (library) => (colourer.value = library.colour),
    () => undefined,
  );
}

export function CodeBlock({ code, language }: { code: string; language?: string }): VNode {
  const [copied, setCopied] = useState("");
  const copy = (): Promise<void> => navigator.clipboard.writeText(code).then(() => setCopied(code), complain);
  // After the first paint, which so does not wait for them.
  useEffect(() => (language ? loadParsers() : undefined), [language]);
  const parse = colourer.value;
  const pieces = useMemo(
    () =>
      language && code.length <= longest
        ? parse?.(code, language, (text, classes) => (classes ? <span class={classes}>{text}</span> : text))
        : undefined,
    [parse, code, language],
  );
  return (
    <div class="code">
      <pre>{pieces ?? code}</pre>
      <IconButton icon={copied === code ? "check" : "copy"} label="Copy the code" class="on-hover" onClick={copy} />
    </div>
  );
}
