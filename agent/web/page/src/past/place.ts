// Where in the past this window is. model/address.ts keeps it in the address.
import { signal } from "@preact/signals";

export interface Place {
  /** The session that is being read, or "" for the list alone. */
  session: string;
  message: number;
  /** The words to mark in that message. */
  words?: string[];
  /** Why the reader was sent there. */
  note?: string;
}

/** Nothing while the window shows the conversation. */
export const place = signal<Place>();
