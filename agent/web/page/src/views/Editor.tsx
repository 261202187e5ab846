import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Editor as CodeMirror } from "../lazy/codemirror";
import { active, type Buffer, buffers, choose, close, dirty, edit, readAgain, save } from "../model/buffers";
import { panelSize } from "../model/layout";
import { complain } from "../model/messages";
import { shortPath } from "../model/workspaces";
import { explainLine } from "../past/actions";
import { Empty, IconButton } from "./controls";
import { useLoad } from "./useLoad";

/** The editor of the file that is shown. */
let activeEditor: CodeMirror | null = null;

/** Opens the session that wrote the line that the cursor is on. */
export function whyIsThisHere(): void {
  const buffer = active.value;
  if (!buffer || !activeEditor) return;
  if (dirty(buffer) || buffer.stale) complain("Save the file first: its lines are looked up as they are on disk");
  else explainLine(buffer.path, activeEditor.line()).catch(complain);
}

export function Editor(): VNode {
  const shown = active.value;
  const tabs = useRef<HTMLUListElement>(null);
  useLayoutEffect(() => {
    tabs.current?.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [shown?.path, shown && dirty(shown), buffers.value.length, panelSize.value]);
  if (!shown) {
    return (
      <Empty icon="file" title="No file is open">
        <p>Pick one under Files in the sidebar.</p>
      </Empty>
    );
  }
  const paths = buffers.value.map(({ path }) => path);
  return (
    <>
      <div class="tools">
        <ul class="files grow" aria-label="Open files" ref={tabs}>
          {buffers.value.map((buffer) => (
            <li key={buffer.path} aria-current={buffer === shown}>
              <button type="button" title={buffer.path} onClick={() => choose(buffer.path)}>
                {shortPath(buffer.path, paths)}
                {buffer.stale && <span class="stale" role="img" aria-label="Not as on disk" />}
                {dirty(buffer) && <span class="unsaved" role="img" aria-label="Unsaved" />}
              </button>
              <IconButton icon="close" label={`Close ${buffer.path}`} onClick={() => close(buffer)} />
            </li>
          ))}
        </ul>
        <button
          type="button"
          class="chip why"
          title="Open the session that wrote this line (Ctrl+Shift+H)"
          onClick={whyIsThisHere}
        >
          Why is this here?
        </button>
        <IconButton icon="refresh" label="Read the file again" onClick={() => readAgain(shown)} />
        {dirty(shown) || shown.stale ? (
          <button type="button" class="button small" title="Ctrl+S" onClick={() => save(shown)}>
            Save
          </button>
        ) : (
          <small class="saved">Saved</small>
        )}
      </div>
      {shown.stale && (
        <p class="said warning" role="status">
          {shown.stale}
        </p>
      )}
      {buffers.value.map((buffer) => (
        <Code key={buffer.path} buffer={buffer} shown={buffer === shown} />
      ))}
    </>
  );
}

function Code({ buffer, shown }: { buffer: Buffer; shown: boolean }): VNode {
  const { data: library, error } = useLoad(() => import("../lazy/codemirror")).value;
  const parent = useRef<HTMLDivElement>(null);
  const editor = useRef<CodeMirror>(null);
  useLayoutEffect(() => {
    const text = buffer.edited ?? buffer.text;
    if (editor.current || !library || !parent.current) return editor.current?.show(text);
    editor.current = library.createEditor(parent.current, buffer.path, text, (edited) => edit(buffer, edited));
  }, [buffer, library]);
  useLayoutEffect(() => {
    if (!shown || !library) return;
    activeEditor = editor.current;
    activeEditor?.focus();
  }, [shown, library]);
  useLayoutEffect(() => () => editor.current?.destroy(), []);
  return (
    <div class="editor" ref={parent} hidden={!shown}>
      {error && <p class="hint failure">The editor did not load. Reload the page.</p>}
    </div>
  );
}
