import { effect } from "@preact/signals";
import { render } from "preact";
import { followAddress } from "./model/address";
import { active, save } from "./model/buffers";
import { focusComposer } from "./model/input";
import { focusPanelTabs, panel, panelSize, toggleWide } from "./model/layout";
import { state } from "./model/session";
import { overview, watchOverview } from "./model/workspaces";
import { searchPast } from "./past/actions";
import { App } from "./views/App";
import { whyIsThisHere } from "./views/Editor";

function shortcut(event: KeyboardEvent): (() => void) | undefined {
  const key = (event.ctrlKey || event.metaKey) && !event.altKey && `${event.shiftKey ? "shift " : ""}${event.key.toLowerCase()}`;
  const editing = panelSize.value !== "closed" && panel.value.tab === "Editor" && active.value;
  if (event.key === "F6") return event.shiftKey ? focusPanelTabs : focusComposer;
  if (key === "shift b") return toggleWide;
  if (key === "shift f") return searchPast;
  if (key === "shift h" && editing) return whyIsThisHere;
  if (key === "s" && editing) return () => save(editing);
}

// On the way down, before the editor or the terminal can take the keys.
addEventListener(
  "keydown",
  (event) => {
    const act = shortcut(event);
    if (!act) return;
    event.preventDefault();
    event.stopPropagation();
    act();
  },
  { capture: true },
);

effect(() => {
  const asking = overview.value.sessions.some(({ asking }) => asking);
  document.title = [asking && "Approval needed", state.value?.title, "smol"].filter(Boolean).join(" · ");
});

render(<App />, document.body);
followAddress().then(watchOverview);
