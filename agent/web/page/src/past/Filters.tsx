import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Icon } from "../views/Icon";
import { choices, filters, projectName, setFilters, settled } from "./search";

/** Each value is SINCE/UNTIL. */
const periods = [
  ["/", "Any time"],
  ["1d/", "Last day"],
  ["7d/", "Last week"],
  ["30d/", "Last month"],
  ["365d/", "Last year"],
  ["/30d", "Over a month ago"],
];

export function Filters(): VNode {
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => field.current?.focus(), []);
  const { query, project, host, since, until } = filters.value;
  const { projects, hosts } = choices.value;
  const onKeyDown = (event: KeyboardEvent): void => {
    if ((event.key !== "ArrowDown" && event.key !== "Enter") || event.isComposing) return;
    event.preventDefault();
    const focusFirst = (): void => document.querySelector<HTMLElement>(".hits button")?.focus();
    settled().then(() => requestAnimationFrame(focusFirst));
  };
  return (
    <search class="filters">
      <label class="search">
        <Icon name="search" />
        <input
          id="past-query"
          type="search"
          aria-label="Search the past"
          placeholder="A question, an error, a file"
          value={query}
          ref={field}
          onKeyDown={onKeyDown}
          onInput={(event) => setFilters({ query: event.currentTarget.value })}
        />
      </label>
      <Select
        label="Project"
        value={project}
        options={[["", "All projects"], ...projects.map(({ value }) => [value, projectName(value)])]}
        onPick={(picked) => setFilters({ project: picked })}
      />
      <Select
        label="Host"
        value={host}
        options={[["", "All hosts"], ...hosts.map(({ value, label }) => [value, label])]}
        onPick={(picked) => setFilters({ host: picked })}
      />
      <Select
        label="Time"
        value={`${since}/${until}`}
        options={periods}
        onPick={(picked) => setFilters({ since: picked.split("/")[0], until: picked.split("/")[1] })}
      />
    </search>
  );
}

/** Each option is a value and its label. A value that is no longer among them still shows, since it still filters. */
function Select(props: { label: string; value: string; options: string[][]; onPick: (value: string) => void }): VNode {
  const { label, value, options, onPick } = props;
  const all = options.some(([known]) => known === value) ? options : [...options, [value, value]];
  return (
    <select aria-label={label} value={value} onChange={(event) => onPick(event.currentTarget.value)}>
      {all.map(([option, text]) => (
        <option key={option} value={option}>
          {text}
        </option>
      ))}
    </select>
  );
}
