import type { TargetedPointerEvent, VNode } from "preact";
import { useRef } from "preact/hooks";
import {
  closePanel,
  narrow,
  openPanel,
  panel,
  panelSize,
  setDrawer,
  setPanel,
  type Tab,
  tabs,
  toggleWide,
} from "../model/layout";
import { Browser } from "./Browser";
import { IconButton, Tabs } from "./controls";
import { Editor } from "./Editor";
import { Knowledge } from "./Knowledge";
import { Terminal } from "./Terminal";

const views: Record<Tab, (props: { shown: boolean }) => VNode | null> = { Editor, Terminal, Browser, "What it knows": Knowledge };

export function Panel(): VNode {
  const shown = panelSize.value === "closed" ? undefined : panel.value.tab;
  const wide = panelSize.value === "wide";
  // A view starts when it is first shown, and then stays.
  const started = useRef(new Set<Tab>()).current;
  if (shown) started.add(shown);
  return (
    <aside class="panel" aria-label="Panel">
      {!wide && <Splitter />}
      <header class="bar">
        <IconButton icon="menu" label="Open the sidebar" class="drawer-button" onClick={() => setDrawer(true)} />
        <Tabs label="Panel" tabs={tabs} shown={panel.value.tab} onPick={openPanel} />
        {!narrow.value && (
          <IconButton
            icon={wide ? "shrink" : "widen"}
            label={`${wide ? "Show the conversation too" : "Take the whole width"} (Ctrl+Shift+B)`}
            onClick={toggleWide}
          />
        )}
        <IconButton icon="close" label="Close the panel" onClick={closePanel} />
      </header>
      {[...started].map((tab) => {
        const View = views[tab];
        return (
          <section key={tab} class="view" role="tabpanel" aria-label={tab} hidden={tab !== shown}>
            <View shown={tab === shown} />
          </section>
        );
      })}
    </aside>
  );
}

function Splitter(): VNode {
  const { width } = panel.value;
  const resize = (percent: number): void => setPanel({ width: Math.max(25, Math.min(percent, 65)) });
  const onPointerMove = ({ currentTarget, pointerId, clientX }: TargetedPointerEvent<HTMLElement>): void => {
    if (currentTarget.hasPointerCapture(pointerId)) resize(100 - (100 * clientX) / innerWidth);
  };
  return (
    <hr
      class="splitter"
      aria-label="Width of the panel"
      aria-orientation="vertical"
      aria-valuenow={Math.round(width)}
      tabIndex={0}
      onKeyDown={({ key }) => resize(width + ({ ArrowLeft: 2, ArrowRight: -2 }[key] ?? 0))}
      onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
      onPointerMove={onPointerMove}
    />
  );
}
