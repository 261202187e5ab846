// Runs inside the app that the panel frames, and tells the panel where that is. agent/web/apps.go adds it.
const panelOrigins = ["127.0.0.1", "localhost"].map((host) => new URL(`http://${host}:${location.port}`).origin);

document.querySelector(`script[src$="/__smol/follow.js"]`)?.remove(); // an app that hydrates its whole document would trip on it

addEventListener(
  "message",
  (event) => {
    if (event.data !== "smol: where are you?" || !panelOrigins.includes(event.origin)) return;
    event.stopImmediatePropagation();
    let told = "";
    // No event in every browser tells of history.pushState.
    const tell = (): void => {
      const path = location.pathname + location.search + location.hash;
      if (path !== told) parent.postMessage({ smolPath: path }, event.origin);
      told = path;
    };
    tell();
    setInterval(tell, 250);
  },
  { capture: true },
);

export {};
