import { useSignal } from "@preact/signals";
import type { ComponentChildren, VNode } from "preact";
import { Icon } from "./Icon";

/** Draws its body only while it is open. It follows `open` until the user has a say. */
export function Fold(props: {
  kind: string;
  summary: ComponentChildren;
  open?: boolean;
  children: () => ComponentChildren;
}): VNode {
  const chosen = useSignal<boolean>();
  const open = chosen.value ?? !!props.open;
  const onToggle = (now: boolean): void => {
    if (now !== open) chosen.value = now;
  };
  return (
    <details class={`fold ${props.kind}`} open={open} onToggle={(event) => onToggle(event.currentTarget.open)}>
      <summary>
        <Icon name="chevron" />
        {props.summary}
      </summary>
      {open && <div class="body">{props.children()}</div>}
    </details>
  );
}
