import { effect, type ReadonlySignal, useSignal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { explain } from "../model/messages";

export type Loaded<T> = { data?: T; error?: string };

/** Loads something, and again whenever a signal changes that `load` read before its first await. The latest load wins. */
export function useLoad<T>(load: () => Promise<T> | undefined): ReadonlySignal<Loaded<T>> {
  const result = useSignal<Loaded<T>>({});
  const start = (): (() => void) => {
    let wanted = true;
    const settle = (loaded: Loaded<T>): void => {
      if (wanted) result.value = loaded;
    };
    load()?.then(
      (data) => settle({ data }),
      (error) => settle({ error: explain(error) }),
    );
    return () => {
      wanted = false;
    };
  };
  // Before the first paint, so that the server works while the browser draws.
  useLayoutEffect(() => effect(start), []);
  return result;
}
