import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { go, leavePast } from "../model/address";
import { send } from "../model/input";
import { picking, setDrawer } from "../model/layout";
import { complain, confirm } from "../model/messages";
import { session, workspace } from "../model/session";
import type { Overview, Workspace } from "../model/types";
import { closeWorkspace, overview, shortPath } from "../model/workspaces";
import { searchPast } from "../past/actions";
import { place as inPast } from "../past/place";
import { IconButton, Tabs } from "./controls";
import { Files } from "./Files";
import { Icon } from "./Icon";
import { Activity, Sessions } from "./Sessions";

const tabs = ["Sessions", "Files"] as const;
const tab = signal<(typeof tabs)[number]>(sessionStorage.getItem("sidebar") === "Files" ? "Files" : "Sessions");
tab.subscribe((shown) => sessionStorage.setItem("sidebar", shown));

export function Sidebar(): VNode {
  return (
    <>
      <button type="button" class="scrim" aria-label="Close the sidebar" onClick={() => setDrawer(false)} />
      <nav
        class="sidebar"
        aria-label="Workspaces, sessions and files"
        onKeyDown={({ key }) => key === "Escape" && setDrawer(false)}
      >
        <header class="bar">
          <img src="icon.svg" alt="" width={22} height={22} />
          <strong class="grow">smol</strong>
          <IconButton icon="settings" label="Settings" disabled={!session.value} onClick={() => send("/settings")} />
        </header>
        <ul class="rows">
          <li aria-current={!!inPast.value}>
            <button type="button" class="row" title="Search every agent's sessions (Ctrl+Shift+F)" onClick={searchPast}>
              <Icon name="clock" />
              <span class="grow">The past</span>
            </button>
          </li>
        </ul>
        <div class="heading">
          <h2 class="grow">Workspaces</h2>
          <IconButton icon="plus" label="Add a workspace" onClick={() => (picking.value = true)} />
        </div>
        <ul class="rows workspaces">
          {overview.value.workspaces.map((place) => (
            <WorkspaceRow
              key={place.id}
              place={place}
              sessions={overview.value.sessions.filter((s) => s.workspace === place.id)}
            />
          ))}
        </ul>
        {workspace.value && (
          <>
            <Tabs label="Sidebar" tabs={tabs} shown={tab.value} onPick={(picked) => (tab.value = picked)} />
            {tab.value === "Files" ? <Files key={workspace.value} /> : <Sessions key={workspace.value} />}
          </>
        )}
      </nav>
    </>
  );
}

function WorkspaceRow({ place, sessions }: { place: Workspace; sessions: Overview["sessions"] }): VNode {
  const shown = place.id === workspace.value;
  const name = shortPath(
    place.path,
    overview.value.workspaces.map(({ path }) => path),
  );
  const urgent = sessions.find((s) => s.asking) ?? sessions.find((s) => s.busy) ?? sessions.findLast((s) => s.title);
  const close = async (): Promise<void> => {
    if (!(await confirm(`Close ${name}?`, "Its sessions and its terminal stop. Files and transcripts stay.", "Close it"))) return;
    if (shown) go(overview.value.workspaces.find(({ id }) => id !== place.id)?.id ?? "");
    await closeWorkspace(place.id).catch(complain);
  };
  return (
    <li aria-current={shown}>
      <button type="button" class="row" title={place.path} onClick={() => (shown ? leavePast() : go(place.id, urgent?.id))}>
        <Icon name="folder" />
        <span class="grow clip">{name}</span>
        <Activity of={urgent} />
      </button>
      <IconButton icon="close" label={`Close ${name}`} class="on-hover" onClick={close} />
    </li>
  );
}
