import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { go } from "../model/address";
import { call } from "../model/api";
import { picking } from "../model/layout";
import { explain } from "../model/messages";
import type { Workspace } from "../model/types";
import { recent, shortPath } from "../model/workspaces";
import { Dialog, onEnter } from "./controls";
import { Icon } from "./Icon";
import { useLoad } from "./useLoad";
import { useOptions } from "./useOptions";

type Folder = { name: string; path: string; project: boolean };

/** Splits what was typed into the folder to list and the start of a name in it. */
const split = (typed: string): string[] => typed.match(/^(.*[/\\])(.*)$/)?.slice(1) ?? ["~/", typed];

export function Picker(): VNode {
  const typed = useSignal("~/");
  const failure = useSignal("");
  const { data, error } = useLoad(() => call<Folder[]>("folders", { path: split(typed.value)[0] })).value;
  const type = (path: string): void => {
    typed.value = path;
    failure.value = "";
  };
  const open = (path: string): void => {
    call<Workspace>("add", { path }).then(
      ({ id }) => go(id),
      (error) => (failure.value = explain(error)),
    );
  };
  const start = split(typed.value)[1]?.toLowerCase() ?? "";
  const options = useOptions(
    {
      label: "Folders",
      items: data?.filter(({ name }) => name.toLowerCase().startsWith(start)) ?? [],
      typed: typed.value,
      first: -1,
    },
    ({ name, project }) => (
      <>
        <Icon name={name === ".." ? "up" : "folder"} />
        <span class="grow clip">{name}</span>
        {project && <small>git</small>}
      </>
    ),
    ({ path }) => type(path.replace(/[/\\]?$/, "/")),
  );
  const onKeyDown = (event: KeyboardEvent): unknown => options.onKey(event) || onEnter(() => open(typed.value))(event);
  return (
    <Dialog
      title="Open a workspace"
      text="Pick a project's folder. The agent works inside it."
      onClose={() => (picking.value = false)}
    >
      <input
        aria-label="Folder"
        role="combobox"
        aria-expanded
        spellcheck={false}
        value={typed.value}
        {...options.field}
        onKeyDown={onKeyDown}
        onInput={(event) => type(event.currentTarget.value)}
      />
      <div class="folders">{options.list}</div>
      <p class="failure" role="alert">
        {failure.value || error}
      </p>
      <div class="actions">
        <span class="grow recent">
          {recent().length > 0 && <small>Recent</small>}
          {recent()
            .slice(0, 3)
            .map(({ id, path }, _, shown) => (
              <button key={id} type="button" class="chip" title={path} onClick={() => open(path)}>
                {shortPath(
                  path,
                  shown.map((other) => other.path),
                )}
              </button>
            ))}
        </span>
        <button type="button" class="button primary" onClick={() => open(typed.value)}>
          Open this folder
        </button>
      </div>
    </Dialog>
  );
}
