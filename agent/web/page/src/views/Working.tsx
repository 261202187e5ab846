import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { transcript } from "../model/session";

/** After this many seconds without a word, the page stops implying that the model is at work. */
const longSilence = 20;

export function Working(): VNode {
  const seconds = useSignal(0);
  useEffect(() => {
    const start = Date.now();
    const timer = setInterval(() => {
      seconds.value = Math.min(transcript.value.silence(), Math.floor((Date.now() - start) / 1000));
    }, 500);
    return () => clearInterval(timer);
  }, [seconds]);
  if (seconds.value < longSilence) return <p class="working" role="status" aria-label="Working" />;
  const time = seconds.value < 120 ? `${seconds.value} seconds` : `${Math.floor(seconds.value / 60)} minutes`;
  return <p class="said warning">No word from the model for {time}. It may be slow, or stuck. Esc stops it.</p>;
}
