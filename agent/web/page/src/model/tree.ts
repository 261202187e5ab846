// Turns a sorted list of paths into the rows of a file tree.

export interface Node {
  name: string;
  path: string;
  depth: number;
  /** Set on folders only. */
  children?: { folders: Node[]; files: Node[] };
}

export function buildTree(paths: string[]): Node {
  const folders = new Map<string, Required<Node>>();
  const root = { name: "", path: "", depth: -1, children: { folders: [], files: [] } };
  const place = (path: string): [Required<Node>, Node] => {
    const slash = path.lastIndexOf("/");
    const parent = slash < 0 ? root : folder(path.slice(0, slash));
    return [parent, { name: path.slice(slash + 1), path, depth: parent.depth + 1 }];
  };
  const folder = (path: string): Required<Node> => {
    let found = folders.get(path);
    if (!found) {
      const [parent, node] = place(path);
      found = { ...node, children: { folders: [], files: [] } };
      parent.children.folders.push(found);
      folders.set(path, found);
    }
    return found;
  };
  for (const path of paths) {
    const [parent, file] = place(path);
    parent.children.files.push(file);
  }
  return root;
}

/** The nodes that show under a folder, with folders before files. */
export function visibleRows(folder: Node, isOpen: (node: Node) => boolean, rows: Node[] = []): Node[] {
  for (const node of folder.children?.folders ?? []) {
    rows.push(node);
    if (isOpen(node)) visibleRows(node, isOpen, rows);
  }
  for (const file of folder.children?.files ?? []) rows.push(file);
  return rows;
}
