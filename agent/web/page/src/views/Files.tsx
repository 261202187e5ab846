import { useComputed, useSignal, useSignalEffect } from "@preact/signals";
import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { call } from "../model/api";
import { active, openFile } from "../model/buffers";
import { watch } from "../model/changes";
import { mention } from "../model/input";
import { workspace } from "../model/session";
import { buildTree, type Node, visibleRows } from "../model/tree";
import { overview } from "../model/workspaces";
import { IconButton } from "./controls";
import { Icon } from "./Icon";
import { useLoad } from "./useLoad";

const rowHeight = 26;

/** By workspace, and kept while another tab shows. Every folder is open or every one is closed, but for the exceptions. */
const folded = new Map<string, { all: boolean; except: Set<string> }>();

/** The file tree. Only the rows in view are drawn, so its size does not matter. */
export function Files(): VNode {
  // The server's watch keeps its listing fresh. Only the button makes it read at once.
  const reading = useSignal({ kept: true });
  const tree = useLoad(() => call<string[]>("tree", { workspace: workspace.value, ...reading.value }).then(buildTree));
  const drawn = useComputed(() => !!(tree.value.data || tree.value.error));
  useSignalEffect(() => {
    if (drawn.value) return watch({ workspace: workspace.value, tree: "all" }, () => (reading.value = { kept: true }));
  });
  const folds = useSignal(folded.get(workspace.value) ?? { all: false, except: new Set<string>() });
  folded.set(workspace.value, folds.value);
  const isOpen = (node: Node): boolean => folds.value.all !== folds.value.except.has(node.path);
  const rows = useComputed(() => (tree.value.data ? visibleRows(tree.value.data, isOpen) : [])).value;
  const cursor = useSignal(0);
  const top = useSignal(0);
  const scroller = useRef<HTMLDivElement>(null);

  const activate = (node: Node): unknown => {
    if (!node.children) return openFile(node.path);
    const except = new Set(folds.value.except);
    if (!except.delete(node.path)) except.add(node.path);
    folds.value = { ...folds.value, except };
  };
  const moveTo = (index: number): void => {
    cursor.value = Math.max(0, Math.min(index, rows.length - 1));
    const [view, y] = [scroller.current, cursor.value * rowHeight];
    view?.scrollTo({ top: Math.min(y, Math.max(view.scrollTop, y + rowHeight - view.clientHeight)) });
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const [at, node] = [cursor.value, rows[cursor.value]];
    if (!node) return;
    const parent = (): number => rows.findLastIndex((row, i) => i < at && row.depth < node.depth);
    const act = {
      ArrowDown: () => moveTo(at + 1),
      ArrowUp: () => moveTo(at - 1),
      ArrowRight: () => node.children && (isOpen(node) ? moveTo(at + 1) : activate(node)),
      ArrowLeft: () => (node.children && isOpen(node) ? activate(node) : node.depth > 0 && moveTo(parent())),
      Home: () => moveTo(0),
      End: () => moveTo(rows.length),
      Enter: () => activate(node),
      "+": () => mention(node.path),
    }[event.key];
    if (!act || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    act();
  };

  const { all } = folds.value;
  const first = Math.max(0, Math.min(Math.floor(top.value / rowHeight), rows.length) - 10);
  return (
    <section class="side-tab" role="tabpanel" aria-label="Files">
      <div class="tools">
        <small class="grow clip">{overview.value.workspaces.find(({ id }) => id === workspace.value)?.path}</small>
        <IconButton icon="refresh" label="Read the tree again" onClick={() => (reading.value = { kept: false })} />
        <IconButton
          icon={all ? "fold" : "unfold"}
          label={`${all ? "Close" : "Open"} every folder`}
          onClick={() => (folds.value = { all: !all, except: new Set() })}
        />
      </div>
      {tree.value.error && <p class="hint failure">{tree.value.error}</p>}
      {rows.length === 0 && !tree.value.error && <p class="hint">{tree.value.data ? "No files yet." : "Reading…"}</p>}
      <div
        class="tree scroll"
        role="tree"
        aria-label="Files"
        aria-activedescendant={`node-${cursor.value}`}
        tabIndex={0}
        ref={scroller}
        onKeyDown={onKeyDown}
        onScroll={(event) => (top.value = event.currentTarget.scrollTop)}
      >
        <div style={{ height: `${rows.length * rowHeight}px`, paddingTop: `${first * rowHeight}px` }}>
          {rows.slice(first, first + 20 + Math.max(screen.height, innerHeight) / rowHeight).map((node, i) => (
            <TreeRow
              key={node.path}
              node={node}
              index={first + i}
              open={isOpen(node)}
              atCursor={first + i === cursor.value}
              onClick={() => {
                cursor.value = first + i;
                scroller.current?.focus();
                activate(node);
              }}
            />
          ))}
        </div>
      </div>
    </section>
  );
}

function TreeRow(props: { node: Node; index: number; open: boolean; atCursor: boolean; onClick: () => void }): VNode {
  const { node, index, open, atCursor, onClick } = props;
  const label = `Put ${node.path} in the message`;
  return (
    <div
      id={`node-${index}`}
      role="treeitem"
      tabIndex={-1}
      aria-label={node.name}
      aria-level={node.depth + 1}
      aria-expanded={node.children && open}
      aria-selected={node.path === active.value?.path}
      data-cursor={atCursor}
      style={{ height: `${rowHeight}px` }}
    >
      <button
        type="button"
        class="row"
        tabIndex={-1}
        title={node.path}
        style={{ paddingLeft: `${8 + 14 * node.depth}px` }}
        onClick={onClick}
      >
        <Icon name={node.children ? "chevron" : "file"} />
        <span class="clip">{node.name}</span>
      </button>
      <button
        type="button"
        class="icon-button on-hover"
        tabIndex={-1}
        aria-label={label}
        title={label}
        onClick={() => mention(node.path)}
      >
        <Icon name="plus" />
      </button>
    </div>
  );
}
