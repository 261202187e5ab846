// Turns a range of messages into the rows of a conversation.
import type { Message } from "./archive";

/** A message with its later parts and, if it is a call, with its output. */
export interface Step {
  message: Message;
  output?: Message;
  /** The ids of all the messages in it. */
  ids: number[];
}

export function steps(messages: Message[]): Step[] {
  const all: Step[] = [];
  const unanswered = new Map<number, Step>(); // calls, by the number that they share with their output
  let latest: { step: Step; whole: Message } | undefined;
  for (const message of messages) {
    if (message.continued && latest) {
      latest.whole.text += message.text;
      latest.step.ids.push(message.id);
      continue;
    }
    const whole = { ...message };
    const call = message.kind === "output" ? unanswered.get(message.call ?? 0) : undefined;
    const step = call ?? { message: whole, ids: [] };
    step.ids.push(message.id);
    latest = { step, whole };
    if (call) {
      call.output = whole;
      unanswered.delete(message.call ?? 0);
      continue;
    }
    all.push(step);
    if (message.kind === "call" || message.kind === "edit") unanswered.set(message.call ?? 0, step);
  }
  return all;
}
