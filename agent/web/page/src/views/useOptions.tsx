import type { ComponentChildren, VNode } from "preact";
import { useId, useLayoutEffect, useState } from "preact/hooks";

interface Options<T> {
  /** The list, for under or over the field. */
  list: VNode;
  /** Attributes for the field, which keeps the focus. */
  field: { "aria-controls": string; "aria-activedescendant"?: string };
  /** Handles the arrows and Enter, and tells whether it did. */
  onKey(event: KeyboardEvent): boolean;
  chosen?: T;
}

/** A list that is steered from a text field. The cursor goes back to `first` whenever `typed` changes. */
export function useOptions<T>(
  { label, items, typed, first = 0 }: { label: string; items: T[]; typed: string; first?: number },
  draw: (item: T) => ComponentChildren,
  pick: (item: T) => void,
): Options<T> {
  const id = useId();
  const [moved, move] = useState<{ typed: string; to: number }>();
  const cursor = Math.min(moved?.typed === typed ? moved.to : first, items.length - 1);
  const chosen = items[cursor];
  useLayoutEffect(() => {
    document.getElementById(`${id}-${cursor}`)?.scrollIntoView({ block: "nearest" });
  }, [id, cursor]);
  return {
    chosen,
    field: { "aria-controls": id, "aria-activedescendant": chosen && `${id}-${cursor}` },
    onKey(event) {
      const step = { ArrowDown: cursor + 1, ArrowUp: Math.max(cursor, 0) - 1 + items.length }[event.key];
      if (event.isComposing || items.length === 0) return false;
      if (step !== undefined) move({ typed, to: step % items.length });
      else if (event.key === "Enter" && chosen) pick(chosen);
      else return false;
      event.preventDefault();
      return true;
    },
    list: (
      <div class="options" id={id} role="listbox" aria-label={label} hidden={items.length === 0}>
        {items.map((item, i) => (
          <button
            key={i}
            id={`${id}-${i}`}
            type="button"
            role="option"
            tabIndex={-1}
            aria-selected={i === cursor}
            onClick={() => pick(item)}
          >
            {draw(item)}
          </button>
        ))}
      </div>
    ),
  };
}
