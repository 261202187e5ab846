// Markdown goes from tokens straight to elements, never through HTML, so nothing in it can become markup.
import { Lexer, type MarkedToken, type Token, type Tokens } from "marked";
import { type ComponentChildren, createContext, h, type VNode } from "preact";
import { useContext, useMemo } from "preact/hooks";
import { openFile } from "../model/buffers";
import { CodeBlock } from "./CodeBlock";

/** Whether a path names a file of the open workspace. In a session of the past it may be another project's. */
export const InWorkspace = createContext(true);

export function Markdown({ text }: { text: string }): VNode {
  const blocks = useMemo(() => {
    try {
      return draw(Lexer.lex(text, { gfm: true, breaks: true }));
    } catch {
      return <pre>{text}</pre>; // nested too deeply
    }
  }, [text]);
  return <div class="markdown">{blocks}</div>;
}

const draw = (tokens: Token[] = []): ComponentChildren => (tokens as MarkedToken[]).map(element);

function element(token: MarkedToken): ComponentChildren {
  switch (token.type) {
    case "space":
    case "def":
      return null;
    case "paragraph":
      return <p>{draw(token.tokens)}</p>;
    case "heading":
      return h(`h${Math.min(token.depth + 1, 6)}`, null, draw(token.tokens));
    case "blockquote":
    case "strong":
    case "em":
    case "del":
      return h(token.type, null, draw(token.tokens));
    case "br":
    case "hr":
      return h(token.type, null);
    case "code":
      return <CodeBlock code={token.text} language={token.lang?.match(/^[^\s,:{]+/)?.[0]} />;
    case "codespan":
      return <code>{token.text}</code>;
    case "list":
      return h(token.ordered ? "ol" : "ul", { start: token.start || undefined }, draw(token.items));
    case "list_item":
      return <li>{draw(token.tokens)}</li>;
    case "checkbox":
      return <input type="checkbox" checked={token.checked} disabled />;
    case "table":
      return <Table {...token} />;
    case "link":
      return link(token.href, draw(token.tokens));
    case "image": // a picture would be fetched unasked, with whatever the model put in its address
      return link(token.href, token.text || token.href);
    case "escape":
      return token.text;
    case "text":
      return token.tokens ? draw(token.tokens) : decode(token.text);
    default:
      return token.type === "html" && token.block ? <p class="raw">{token.raw.trimEnd()}</p> : token.raw;
  }
}

function link(href: string, label: ComponentChildren): ComponentChildren {
  // Models cite code as path, path:12 or path#L12. Two slashes or a backslash could name another machine.
  const path = href.match(/^(?!\/\/)([^:#?\\]+)(?:(?::\d+)+|#.*)?$/)?.[1]?.replaceAll("%20", " ");
  if (path) return <FileLink path={path}>{label}</FileLink>;
  if (!/^(https?:\/\/|mailto:)/i.test(href)) return label;
  return (
    <a href={href} title={href} target="_blank" rel="noreferrer">
      {label}
    </a>
  );
}

function FileLink({ path, children }: { path: string; children: ComponentChildren }): VNode {
  if (!useContext(InWorkspace)) return <span title={path}>{children}</span>;
  return (
    <button type="button" class="file" title={`Open ${path}`} onClick={() => openFile(path)}>
      {children}
    </button>
  );
}

const entities: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'", "#39": "'", nbsp: "\u00a0" };
const decode = (text: string): string => text.replace(/&(amp|lt|gt|quot|apos|#39|nbsp);/g, (all, name) => entities[name] ?? all);

function Table({ header, rows }: Tokens.Table): VNode {
  const row = (cells: Tokens.TableCell[]): VNode => (
    <tr>{cells.map((cell) => h(cell.header ? "th" : "td", { style: { textAlign: cell.align } }, draw(cell.tokens)))}</tr>
  );
  return (
    <table>
      <thead>{row(header)}</thead>
      <tbody>{rows.map(row)}</tbody>
    </table>
  );
}
