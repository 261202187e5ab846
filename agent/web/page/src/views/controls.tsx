// Small parts that several views share.
import type { ComponentChildren, VNode } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { Icon, type IconName } from "./Icon";

export function IconButton(props: {
  icon: IconName;
  label: string;
  onClick: (event: MouseEvent) => unknown;
  class?: string;
  disabled?: boolean;
}): VNode {
  const { icon, label, onClick, disabled } = props;
  return (
    <button type="button" class={`icon-button ${props.class ?? ""}`} aria-label={label} title={label} {...{ onClick, disabled }}>
      <Icon name={icon} />
    </button>
  );
}

export function Tabs<T extends string>(props: { label: string; tabs: readonly T[]; shown: T; onPick: (tab: T) => void }): VNode {
  const { label, tabs, shown, onPick } = props;
  const list = useRef<HTMLDivElement>(null);
  const onKeyDown = ({ key }: KeyboardEvent): void => {
    const step = { ArrowLeft: tabs.length - 1, ArrowRight: 1 }[key];
    const at = [...(list.current?.children ?? [])].indexOf(document.activeElement as Element);
    if (step) list.current?.querySelectorAll("button")[(at + step) % tabs.length]?.focus();
  };
  return (
    <div class="tabs" role="tablist" aria-label={label} ref={list} onKeyDown={onKeyDown}>
      {tabs.map((tab) => (
        <button
          key={tab}
          type="button"
          role="tab"
          aria-selected={tab === shown}
          tabIndex={tab === shown ? 0 : -1}
          onClick={() => onPick(tab)}
        >
          {tab}
        </button>
      ))}
    </div>
  );
}

export function Dialog(props: { title: string; text?: string; onClose: () => void; children: ComponentChildren }): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => {
    const [element, opener] = [dialog.current, document.activeElement as HTMLElement | null];
    element?.showModal();
    return () => {
      element?.close();
      opener?.focus();
    };
  }, []);
  return (
    <dialog ref={dialog} aria-labelledby={id} closedby="any" onCancel={props.onClose}>
      <h2 id={id}>{props.title}</h2>
      {props.text && <p>{props.text}</p>}
      {props.children}
      <IconButton icon="close" label="Close" class="dismiss" onClick={props.onClose} />
    </dialog>
  );
}

/** What stands in a view that has nothing to show. */
export function Empty({ icon, title, children }: { icon?: IconName; title: string; children?: ComponentChildren }): VNode {
  return (
    <div class="empty">
      {icon ? <Icon name={icon} /> : <img src="icon.svg" alt="" width={44} height={44} />}
      <h2>{title}</h2>
      {children}
    </div>
  );
}

/** Handles Enter in a field. The key must not also reach whatever has the focus afterwards. */
export function onEnter(act: () => unknown): (event: KeyboardEvent) => void {
  return (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    act();
  };
}
