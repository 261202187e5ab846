// The editor and its parsers, loaded with the first file or block of code. It imports nothing of the page, so its bundle seldom changes.
import { indentWithTab } from "@codemirror/commands";
import { indentUnit, type Language, StreamLanguage, type StreamParser, syntaxHighlighting } from "@codemirror/language";
import { c, cpp, csharp, java, kotlin } from "@codemirror/legacy-modes/mode/clike";
import { css } from "@codemirror/legacy-modes/mode/css";
import { diff } from "@codemirror/legacy-modes/mode/diff";
import { go } from "@codemirror/legacy-modes/mode/go";
import { javascript, json, typescript } from "@codemirror/legacy-modes/mode/javascript";
import { python } from "@codemirror/legacy-modes/mode/python";
import { ruby } from "@codemirror/legacy-modes/mode/ruby";
import { rust } from "@codemirror/legacy-modes/mode/rust";
import { shell } from "@codemirror/legacy-modes/mode/shell";
import { swift } from "@codemirror/legacy-modes/mode/swift";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import { html, xml } from "@codemirror/legacy-modes/mode/xml";
import { yaml } from "@codemirror/legacy-modes/mode/yaml";
import { diff as compare } from "@codemirror/merge";
import { EditorState, Transaction } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { highlightCode, tagHighlighter, tags } from "@lezer/highlight";
import { basicSetup } from "codemirror";

/** By the names that end a file or follow a code fence. */
const parsers: Record<string, StreamParser<unknown>> = {
  "c h": c,
  "c++ cc cpp hpp": cpp,
  "c# cs csharp": csharp,
  css,
  "diff patch": diff,
  "go golang": go,
  "htm html": html,
  java,
  "cjs javascript js jsx mjs": javascript,
  "json jsonc jsonl": json,
  "kotlin kt kts": kotlin,
  "py python": python,
  "rb ruby": ruby,
  "rs rust": rust,
  "bash sh shell zsh": shell,
  swift,
  toml,
  "ts tsx typescript": typescript,
  "svg xml": xml,
  "yaml yml": yaml,
};

const languages = new Map(
  Object.entries(parsers).flatMap(([names, parser]) => {
    const language = StreamLanguage.define(parser);
    return names.split(" ").map((name) => [name, language] as const);
  }),
);

const languageOf = (name: string): Language | undefined => languages.get(name.slice(name.lastIndexOf(".") + 1).toLowerCase());

const colours = tagHighlighter([
  { tag: [tags.keyword, tags.tagName], class: "syntax-keyword" },
  { tag: [tags.string, tags.regexp, tags.inserted], class: "syntax-string" },
  { tag: [tags.number, tags.atom, tags.bool, tags.attributeName], class: "syntax-constant" },
  { tag: [tags.typeName, tags.definition(tags.variableName), tags.standard(tags.variableName)], class: "syntax-name" },
  { tag: [tags.comment, tags.meta], class: "syntax-comment" },
  { tag: tags.deleted, class: "syntax-deleted" },
]);

/** Cuts code into pieces, each drawn with its classes. Code in an unknown language gives nothing. */
export function colour<T>(code: string, name: string, draw: (text: string, classes: string) => T): T[] | undefined {
  const tree = languageOf(name)?.parser.parse(code);
  if (!tree) return;
  const pieces: T[] = [];
  const put = (text = "\n", classes = ""): unknown => pieces.push(draw(text, classes));
  highlightCode(code, tree, colours, put, put);
  return pieces;
}

export interface Editor {
  /** Takes a text that changed outside the editor. Undo does not take that back. */
  show(text: string): void;
  /** The number of the line that the cursor is on. */
  line(): number;
  focus(): void;
  destroy(): void;
}

export function createEditor(parent: HTMLElement, path: string, initial: string, onEdit: (text: string) => void): Editor {
  let text = initial;
  const language = languageOf(path);
  const view = new EditorView({
    parent,
    doc: text,
    extensions: [
      basicSetup,
      keymap.of([indentWithTab]),
      syntaxHighlighting(colours),
      language ?? EditorView.lineWrapping,
      indentUnit.of(text.match(/^(\t| {4}| {2})(?=\S)/m)?.[0] ?? "  "),
      // A CR that the server left in the text must survive a save, and a pasted one must not get in.
      EditorState.lineSeparator.of("\n"),
      EditorView.clipboardInputFilter.of((pasted) => pasted.replace(/\r\n?/g, "\n")),
      EditorView.contentAttributes.of({ "aria-label": path }),
      EditorView.updateListener.of(({ transactions, state }) => {
        if (!transactions.some((step) => step.docChanged && !step.annotation(Transaction.remote))) return;
        text = state.doc.toString();
        onEdit(text);
      }),
    ],
  });
  return {
    show(next) {
      if (next === text) return;
      // Only what differs is replaced, so the cursor, the view and the user's own undo steps stay where they are.
      const changes = compare(text, next, { scanLimit: 5000, timeout: 500 }).map(({ fromA, toA, fromB, toB }) => ({
        from: fromA,
        to: toA,
        insert: next.slice(fromB, toB),
      }));
      text = next;
      view.dispatch({ changes, annotations: [Transaction.addToHistory.of(false), Transaction.remote.of(true)] });
    },
    line: () => view.state.doc.lineAt(view.state.selection.main.head).number,
    focus: () => view.focus(),
    destroy: () => view.destroy(),
  };
}
