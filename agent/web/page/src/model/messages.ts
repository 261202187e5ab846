// What the page itself has to tell or ask the user.
import { signal } from "@preact/signals";

export const complaint = signal("");

/** Words an error as a sentence, without changing a name that it may start with. */
export function explain(error: unknown): string {
  return (error instanceof Error ? error.message : String(error))
    .replace(/^(this|there|the|no|nothing|cannot) /, (word) => word.charAt(0).toUpperCase() + word.slice(1))
    .replace(/[^.?]$/, "$&.");
}

let timer = 0;

export function complain(error: unknown): undefined {
  complaint.value = explain(error);
  clearTimeout(timer);
  timer = setTimeout(dismiss, 15_000);
}

export function dismiss(): void {
  complaint.value = "";
}

interface Question {
  title: string;
  text: string;
  answers: string[];
  diff?: string;
}

export const question = signal<Question & { settle: (answer?: string) => void }>();

/** Resolves to one of the answers, or to nothing if the user cancels. */
export function inquire(asked: Question): Promise<string | undefined> {
  return new Promise((resolve) => {
    const settle = (answer?: string): void => {
      question.value = undefined;
      resolve(answer);
    };
    question.value = { ...asked, settle };
  });
}

export async function confirm(title: string, text: string, yes: string): Promise<boolean> {
  return (await inquire({ title, text, answers: [yes] })) === yes;
}
