import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { complain } from "../model/messages";
import { useLoad } from "../views/useLoad";
import { type Range, read } from "./archive";
import { markWords } from "./markWords";
import type { Place } from "./place";
import { StepRow } from "./StepRow";
import { steps } from "./steps";

/** How many messages are read at a time. The first reading has the hit in its middle. */
const batch = 80;
/** The messages of a session's first subagent count from one more than this, those of the second from twice that, and so on. */
const idsPerConversation = 1_000_000;
/** How near to an end, in pixels, a scroll reads on. */
const margin = 600;

/** The messages around one. Only those near it are read, so a session's length does not matter. */
export function Messages({ at }: { at: Place }): VNode {
  const first = at.message - (at.message % idsPerConversation) + 1;
  const from = Math.max(first, at.message - batch / 2);
  const { data, error } = useLoad(() => read<Range>("messages", { id: at.session, from, limit: batch })).value;
  if (!data) return <div class="log">{error && <p class="hint failure">{error}</p>}</div>;
  return <Scroll at={at} range={data} />;
}

function Scroll({ at, range }: { at: Place; range: Range }): VNode {
  const messages = useSignal(range.messages);
  const rows = useMemo(() => steps(messages.value), [messages.value]);
  const scroller = useRef<HTMLDivElement>(null);
  const reading = useRef(false);
  const fromEnd = useRef<number>(0); // where to be once earlier rows are drawn
  const earliest = messages.value[0]?.id ?? range.last_message_id + 1;
  const latest = messages.value.at(-1)?.id ?? range.last_message_id;

  const readOn = async (from: number, to: number): Promise<void> => {
    if (reading.current || from > to) return;
    reading.current = true;
    const more = await read<Range>("messages", { id: at.session, from, limit: to - from + 1 }).catch(complain);
    reading.current = more !== undefined; // until the new rows are drawn
    if (!more || !scroller.current) return;
    if (from < earliest) fromEnd.current = scroller.current.scrollHeight - scroller.current.scrollTop;
    messages.value = [...messages.value, ...more.messages].sort((a, b) => a.id - b.id);
  };
  const earlier = (): unknown => readOn(Math.max(range.first_message_id, earliest - batch), earliest - 1);
  const later = (): unknown => readOn(latest + 1, Math.min(range.last_message_id, latest + batch));
  const onScroll = ({ scrollTop, scrollHeight, clientHeight }: HTMLElement): void => {
    if (scrollTop < margin) earlier();
    if (scrollHeight - scrollTop - clientHeight < margin) later();
  };

  useLayoutEffect(() => {
    if (fromEnd.current) scroller.current?.scrollTo({ top: scroller.current.scrollHeight - fromEnd.current });
    fromEnd.current = 0;
    reading.current = false;
  }, [rows]);
  useLayoutEffect(() => {
    const hit = scroller.current?.querySelector<HTMLElement>(".hit");
    const word = hit && markWords(hit, at.words ?? []);
    (hit ?? scroller.current)?.focus({ preventScroll: true });
    if (hit && scroller.current) bringIntoView(scroller.current, hit, word || undefined);
  }, []);

  return (
    <div
      class="log scroll"
      role="log"
      aria-label="Messages"
      ref={scroller}
      tabIndex={-1}
      onScroll={(event) => onScroll(event.currentTarget)}
    >
      <div class="column">
        {earliest > range.first_message_id && (
          <button type="button" class="chip" onClick={earlier}>
            Show earlier messages
          </button>
        )}
        {range.first_message_id > 1 && earliest === range.first_message_id && (
          <p class="said notice">A subagent's conversation. The outline's turns lead back to the session's own.</p>
        )}
        {rows.map((step) => (
          <StepRow key={step.message.id} step={step} isHit={step.ids.includes(at.message)} />
        ))}
        {latest < range.last_message_id && (
          <button type="button" class="chip" onClick={later}>
            Show later messages
          </button>
        )}
      </div>
    </div>
  );
}

/** Puts a row a third of the way down the view or, if the row is long, its first marked word. */
function bringIntoView(view: HTMLElement, row: HTMLElement, word?: globalThis.Range): void {
  const scrollWithin = (box: Element, target: Element | globalThis.Range): void =>
    box.scrollBy({ top: target.getBoundingClientRect().top - box.getBoundingClientRect().top - box.clientHeight / 3 });
  const output = word?.startContainer.parentElement?.closest("pre, .diff");
  if (word && output) scrollWithin(output, word);
  scrollWithin(view, word && row.offsetHeight > view.clientHeight / 2 ? word : row);
}
