/** Highlights words in an element without changing it, and returns the first place where one stands. */
export function markWords(element: Element, words: string[]): Range | undefined {
  const ranges: Range[] = [];
  const literals = [...new Set(words)].filter(Boolean).map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  const pattern = new RegExp(literals.sort((a, b) => b.length - a.length).join("|"), "gi");
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (literals.length > 0 && walker.nextNode()) {
    for (const match of (walker.currentNode.nodeValue ?? "").matchAll(pattern)) {
      const range = new Range();
      range.setStart(walker.currentNode, match.index);
      range.setEnd(walker.currentNode, match.index + match[0].length);
      ranges.push(range);
    }
  }
  CSS.highlights?.set("found", new Highlight(...ranges));
  return ranges[0];
}
