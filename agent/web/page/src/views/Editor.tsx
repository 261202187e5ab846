import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Editor as CodeMirror } from "../lazy/codemirror";
import { active, type Buffer, buffers, choose, close, dirty, edit, readAgain, save } from "../model/buffers";
import { Empty, IconButton } from "./controls";
import { useLoad } from "./useLoad";

export function Editor(): VNode {
  const shown = active.value;
  if (!shown) {
    return (
      <Empty icon="file" title="No file is open">
        <p>Pick one under Files in the sidebar.</p>
      </Empty>
    );
  }
  return (
    <>
      <div class="tools">
        <ul class="files grow" aria-label="Open files">
          {buffers.value.map((buffer) => (
            <li key={buffer.path} aria-current={buffer === shown}>
              <button type="button" title={buffer.path} onClick={() => choose(buffer.path)}>
                {shortName(buffer)}
                {dirty(buffer) && <span class="unsaved" role="img" aria-label="Unsaved" />}
              </button>
              <IconButton icon="close" label={`Close ${buffer.path}`} onClick={() => close(buffer)} />
            </li>
          ))}
        </ul>
        <IconButton icon="refresh" label="Read the file again" onClick={() => readAgain(shown)} />
        <button type="button" class="button small" title="Ctrl+S" disabled={!dirty(shown)} onClick={() => save(shown)}>
          {dirty(shown) ? "Save" : "Saved"}
        </button>
      </div>
      {buffers.value.map((buffer) => (
        <Code key={buffer.path} buffer={buffer} shown={buffer === shown} />
      ))}
    </>
  );
}

/** A file's name, or its whole path if another open file has that name. */
function shortName({ path }: Buffer): string {
  const name = path.slice(path.lastIndexOf("/") + 1);
  return buffers.value.some((other) => other.path !== path && `/${other.path}`.endsWith(`/${name}`)) ? path : name;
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
    if (shown && library) editor.current?.focus();
  }, [shown, library]);
  useLayoutEffect(() => () => editor.current?.destroy(), []);
  return (
    <div class="editor" ref={parent} hidden={!shown}>
      {error && <p class="hint failure">The editor did not load. Reload the page.</p>}
    </div>
  );
}
