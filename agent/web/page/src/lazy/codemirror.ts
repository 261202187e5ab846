// The editor's code, loaded when the first file opens. It imports nothing of the page, so its bundle seldom changes.
import { indentWithTab } from "@codemirror/commands";
import { HighlightStyle, indentUnit, StreamLanguage, type StreamParser, syntaxHighlighting } from "@codemirror/language";
import { c, cpp, csharp, java, kotlin } from "@codemirror/legacy-modes/mode/clike";
import { css } from "@codemirror/legacy-modes/mode/css";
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
import { EditorState } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { basicSetup } from "codemirror";

const languages: Record<string, StreamParser<unknown>> = {
  "c h": c,
  "cc cpp hpp": cpp,
  cs: csharp,
  css,
  go,
  "htm html": html,
  java,
  "cjs js jsx mjs": javascript,
  "json jsonc": json,
  "kt kts": kotlin,
  py: python,
  rb: ruby,
  rs: rust,
  "bash sh zsh": shell,
  swift,
  toml,
  "ts tsx": typescript,
  "svg xml": xml,
  "yaml yml": yaml,
};

const colours = HighlightStyle.define([
  { tag: [tags.keyword, tags.tagName], color: "var(--purple)" },
  { tag: [tags.string, tags.regexp], color: "var(--green)" },
  { tag: [tags.number, tags.atom, tags.bool, tags.attributeName], color: "var(--amber)" },
  { tag: [tags.typeName, tags.definition(tags.variableName), tags.standard(tags.variableName)], color: "var(--blue)" },
  { tag: [tags.comment, tags.meta], color: "var(--muted)" },
]);

export interface Editor {
  show(text: string): void;
  focus(): void;
  destroy(): void;
}

export function createEditor(parent: HTMLElement, path: string, initial: string, onEdit: (text: string) => void): Editor {
  let text = initial;
  const extension = path.slice(path.lastIndexOf(".") + 1).toLowerCase();
  const language = Object.entries(languages).find(([names]) => names.split(" ").includes(extension))?.[1];
  const view = new EditorView({
    parent,
    doc: text,
    extensions: [
      basicSetup,
      keymap.of([indentWithTab]),
      syntaxHighlighting(colours),
      language ? StreamLanguage.define(language) : EditorView.lineWrapping,
      indentUnit.of(text.match(/^(\t| {4}| {2})(?=\S)/m)?.[0] ?? "  "),
      // A CR that the server left in the text must survive a save, and a pasted one must not get in.
      EditorState.lineSeparator.of("\n"),
      EditorView.clipboardInputFilter.of((pasted) => pasted.replace(/\r\n?/g, "\n")),
      EditorView.contentAttributes.of({ "aria-label": path }),
      EditorView.updateListener.of(({ docChanged, state }) => {
        if (!docChanged) return;
        text = state.doc.toString();
        onEdit(text);
      }),
    ],
  });
  return {
    show(next) {
      if (next === text) return;
      // Only what differs is replaced, so the cursor and the view stay where they are.
      const shorter = Math.min(text.length, next.length);
      let [from, tail] = [0, 0];
      while (from < shorter && text[from] === next[from]) from++;
      while (from + tail < shorter && text.at(-1 - tail) === next.at(-1 - tail)) tail++;
      view.dispatch({ changes: { from, to: text.length - tail, insert: next.slice(from, next.length - tail) } });
    },
    focus: () => view.focus(),
    destroy: () => view.destroy(),
  };
}
