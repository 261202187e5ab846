import { useSignal } from "@preact/signals";
import type { TargetedKeyboardEvent, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { ago } from "../views/Sessions";
import { openHit } from "./actions";
import type { Hit, Page, Passage, Session } from "./archive";
import { best, excerpt, passagesOf } from "./passages";
import { filters, found, hostTitle, projectName, searching, showMore } from "./search";

export function Hits({ shown }: { shown: string }): VNode {
  const { page, error } = found.value;
  const list = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => void list.current?.scrollTo({ top: 0 }), [filters.value]);
  return (
    <div class="hits scroll" ref={list} aria-busy={searching.value}>
      <p class={error ? "hint failure" : "hint"} role="status">
        {error ?? (page ? summary(page) : "Reading your agents' sessions…")}
      </p>
      <ul onKeyDown={moveFocus}>
        {page?.hits.map((hit, i) => (
          <HitRow key={`${i} ${hit.id}`} hit={hit} shown={hit.id === shown} />
        ))}
      </ul>
      {page && page.hits.length > 0 && page.hits.length < page.total && (
        <button type="button" class="chip" onClick={showMore}>
          Show more
        </button>
      )}
    </div>
  );
}

function summary({ hits, total, upper_bound, waiting, notes = [] }: Page): string {
  const isFiltered = Object.values(filters.value).some(Boolean);
  const none = isFiltered ? "No session matches." : "No sessions yet. Those of any coding agent on this machine will show here.";
  const count = `${upper_bound ? "Up to " : ""}${total.toLocaleString("en")} session${total === 1 ? "" : "s"}.`;
  const indexing = waiting ? `Still indexing: ${waiting.toLocaleString("en")} to go.` : "";
  return [hits.length === 0 ? none : notes.length === 0 && count, ...notes, indexing].filter(Boolean).join(" ");
}

/** The arrows go through the sessions and their passages, and from the first back to the query. */
function moveFocus(event: TargetedKeyboardEvent<HTMLElement>): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const stops = [...document.querySelectorAll<HTMLElement>("#past-query, .hits button")];
  stops[stops.indexOf(event.target as HTMLElement) + step]?.focus();
}

function HitRow({ hit, shown }: { hit: Hit; shown: boolean }): VNode {
  const expanded = useSignal(false);
  const all = passagesOf(hit, found.value.page?.query ?? "");
  const listed = expanded.value ? all : best(all);
  return (
    <li aria-current={shown}>
      <button type="button" class="stack" title={hit.title} onClick={() => openHit(hit)}>
        <b class="clip">{hit.title || "Untitled"}</b>
        <Origin of={hit} />
      </button>
      {listed.map((passage, i) => (
        <button key={i} type="button" class="passage" tabIndex={-1} onClick={() => openHit(hit, passage)}>
          <span>
            <small>{speaker(passage)}</small> {excerpt(passage).map((piece, i) => (i % 2 ? <mark key={i}>{piece}</mark> : piece))}
          </span>
        </button>
      ))}
      {all.length > best(all).length && (
        <button key="more" type="button" class="passage" tabIndex={-1} onClick={() => (expanded.value = !expanded.value)}>
          <small>{expanded.value ? "Fewer passages" : `All ${all.length} passages`}</small>
        </button>
      )}
    </li>
  );
}

function speaker({ kind, failed, cure }: Passage): string {
  const name = failed ? "failure" : ({ user: "you", assistant: "agent" }[kind] ?? kind);
  return cure ? `then ${name}` : name;
}

/** A session's host, project and time. */
export function Origin({ of }: { of: Session }): VNode {
  const parts = [hostTitle(of.host), projectName(of.project), ago(of.time)];
  return (
    <small class="clip" title={of.project}>
      {parts.filter(Boolean).join(" · ")}
    </small>
  );
}
