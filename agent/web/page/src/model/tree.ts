// Turns a sorted list of paths into the rows of a file tree.

export interface Node {
  name: string;
  path: string;
  depth: number;
  /** Set on folders only. They are worked out when the folder first opens, and folders come before files. */
  children?: () => Node[];
}

export function buildTree(paths: string[]): Node {
  return { name: "", path: "", depth: -1, children: inside(paths, "", 0) };
}

function byName(a: Node, b: Node): number {
  const [x, y] = [a.name.toLowerCase(), b.name.toLowerCase()];
  return Number(x > y) - Number(x < y);
}

/** What a folder holds, from the paths that start with its prefix. Being sorted, those of each subfolder stand together. */
function inside(paths: string[], prefix: string, depth: number): () => Node[] {
  let nodes: Node[] | undefined;
  return () => {
    if (nodes) return nodes;
    const [folders, files]: [Node[], Node[]] = [[], []];
    for (let next = 0; next < paths.length; ) {
      const from = next++;
      const first = paths[from] ?? "";
      const slash = first.indexOf("/", prefix.length);
      const path = slash < 0 ? first : first.slice(0, slash);
      const node = { name: path.slice(prefix.length), path, depth };
      if (slash < 0) {
        files.push(node);
        continue;
      }
      const below = `${path}/`;
      while (paths[next]?.startsWith(below)) next++;
      folders.push({ ...node, children: inside(paths.slice(from, next), below, depth + 1) });
    }
    nodes = folders.sort(byName).concat(files.sort(byName));
    return nodes;
  };
}

/** The nodes that show under a folder. */
export function visibleRows(folder: Node, isOpen: (node: Node) => boolean, rows: Node[] = []): Node[] {
  for (const node of folder.children?.() ?? []) {
    rows.push(node);
    if (node.children && isOpen(node)) visibleRows(node, isOpen, rows);
  }
  return rows;
}
