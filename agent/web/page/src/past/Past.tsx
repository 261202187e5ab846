import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { leavePast } from "../model/address";
import { setDrawer } from "../model/layout";
import { Empty, IconButton } from "../views/controls";
import { Filters } from "./Filters";
import { Hits } from "./Hits";
import type { Place } from "./place";
import { Reader } from "./Reader";
import { found, refresh } from "./search";

/** Every host's sessions: a search, and beside it or in its place the session that is being read. */
export function Past({ at }: { at: Place }): VNode {
  useEffect(refresh, []);
  // A first index takes a while, and what it has taken in so far is shown meanwhile.
  const { page } = found.value;
  useEffect(() => {
    const timer = page?.waiting ? setTimeout(refresh, 1000) : undefined;
    return () => clearTimeout(timer);
  }, [page]);
  return (
    <main class="conversation past" data-reading={!!at.session}>
      <div>
        <section class="finder" aria-label="The past">
          <header class="bar">
            <IconButton icon="menu" label="Open the sidebar" class="drawer-button" onClick={() => setDrawer(true)} />
            <h1 class="grow clip">The past</h1>
            <IconButton icon="close" label="Close the past" onClick={leavePast} />
          </header>
          <Filters />
          <Hits shown={at.session} />
        </section>
        {at.session ? (
          <Reader key={at.session} at={at} />
        ) : (
          <Empty icon="clock" title="Every agent's sessions">
            <p>Ask a question, paste an error or name a file. The search stays on this machine, and needs no model.</p>
          </Empty>
        )}
      </div>
    </main>
  );
}
