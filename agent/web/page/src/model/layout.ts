// Which parts of the window show.
import { computed, effect, signal } from "@preact/signals";
import { state } from "./session";
import { recall, remember } from "./storage";

export const tabs = ["Editor", "Terminal", "Browser", "What it knows"] as const;
export type Tab = (typeof tabs)[number];

function media(query: string) {
  const list = matchMedia(query);
  const matches = signal(list.matches);
  list.onchange = () => {
    matches.value = list.matches;
  };
  return matches;
}

/** Too narrow for the conversation and the panel side by side. */
export const narrow = media("(width < 1100px)");
/** Whether the sidebar is open where it has no room to stay. */
export const drawer = signal(false);
export const picking = signal(false);

export const panel = signal(recall(sessionStorage, "panel", { tab: "Editor" as Tab, open: false, wide: false, width: 44 }));
panel.subscribe((layout) => remember(sessionStorage, "panel", layout));

/** Set by each new approval, until none waits or the user asks for the panel again. */
const aside = signal(false);
const waiting = computed(() => state.value?.approvals?.at(-1)?.id);
effect(() => {
  aside.value = waiting.value !== undefined;
});

export const panelSize = computed(() => {
  const { open, wide } = panel.value;
  if (!open || (aside.value && narrow.value)) return "closed";
  return !aside.value && (wide || narrow.value) ? "wide" : "side";
});

export function setPanel(change: Partial<typeof panel.value>): void {
  panel.value = { ...panel.value, ...change };
}

const focusFirst = (...selectors: string[]): void =>
  selectors
    .flatMap((selector) => [...document.querySelectorAll<HTMLElement>(selector)])
    .find((e) => e.checkVisibility())
    ?.focus();

/** Moves the focus on if the user has just hidden what had it. An approval must not: keys meant for the shell would reach the model. */
function keepFocus(): void {
  requestAnimationFrame(() => {
    const focused = document.activeElement;
    if (focused !== document.body && focused?.checkVisibility()) return;
    focusFirst(".cm-content", ".xterm textarea", ".panel [aria-selected=true]", "#composer", "#past-query");
  });
}

export function setDrawer(open: boolean): void {
  drawer.value = open;
  if (open) requestAnimationFrame(() => focusFirst(".sidebar [role=tab][aria-selected=true]", ".sidebar button:enabled"));
  else keepFocus();
}

export function closePanel(): void {
  setPanel({ open: false, wide: false });
  keepFocus();
}

export function openPanel(tab = panel.value.tab): void {
  setDrawer(false);
  if (narrow.value) aside.value = false;
  setPanel({ tab, open: true });
}

export function focusPanelTabs(): void {
  openPanel();
  requestAnimationFrame(() => focusFirst(".panel [role=tab][aria-selected=true]"));
}

export function toggleWide(): void {
  const wide = panelSize.value !== "wide";
  aside.value = false;
  setPanel({ wide, open: wide || !narrow.value });
  keepFocus();
}

/** Uncovers the conversation, or the past if that is in its place. */
export function revealMain(): void {
  setDrawer(false);
  if (panelSize.value === "wide") toggleWide();
}

const systemDark = media("(prefers-color-scheme: dark)");
const theme = signal(recall(localStorage, "theme", "auto"));
export const dark = computed(() => theme.value === "dark" || (theme.value !== "light" && systemDark.value));
effect(() => {
  if (state.value) theme.value = state.value.theme;
});
effect(() => {
  remember(localStorage, "theme", theme.value);
  document.documentElement.style.colorScheme = dark.value ? "dark" : "light";
});
