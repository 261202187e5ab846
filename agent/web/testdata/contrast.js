() => {
  const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  // Paints colours over one another, and returns the relative luminance of the result.
  const luminance = (colours) => {
    for (const colour of ["white", ...colours]) {
      canvas.fillStyle = colour;
      canvas.fillRect(0, 0, 1, 1);
    }
    const linear = (value) => (value <= 10 ? value / 3294.6 : ((value / 255 + 0.055) / 1.055) ** 2.4);
    const [red, green, blue] = [...canvas.getImageData(0, 0, 1, 1).data].map(linear);
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  };
  const backgrounds = (e) => (e ? [...backgrounds(e.parentElement), getComputedStyle(e).backgroundColor] : []);
  const hasText = (e) => [...e.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
  const faint = [];
  for (const e of document.querySelectorAll("body *:not(:disabled, .xterm *)")) {
    if (!hasText(e) || !e.checkVisibility()) continue;
    const behind = luminance(backgrounds(e)) + 0.05;
    const text = luminance([...backgrounds(e), getComputedStyle(e).color]) + 0.05;
    const ratio = Math.max(behind / text, text / behind);
    if (ratio < 4.5) faint.push(`${e.textContent.slice(0, 20)} (${ratio.toFixed(2)})`);
  }
  return faint.join(", ");
}
