// The Label page as a component: a state, its effects, and views that only read it.

import { endChecks } from "./effects/auditing.js";
import { countDoublesOnce } from "./effects/doubles.js";
import { runFeed } from "./effects/feed.js";
import { keepIdentity, keptState } from "./effects/identity.js";
import { listenToKeys } from "./effects/keyboard.js";
import { runLoads } from "./effects/loads.js";
import { runOutbox } from "./effects/outbox.js";
import { retryPictures } from "./effects/pictures.js";
import { Previews } from "./effects/previews.js";
import { followProject } from "./effects/project_changes.js";
import { createStore } from "./effects/store.js";
import { Viewport } from "./map/viewport.js";
import { initialState } from "./state/reducer.js";
import { App } from "./views/app.js";
import { h, Provider, render } from "./views/react.js";

const EFFECTS = [
  keepIdentity,
  listenToKeys,
  countDoublesOnce,
  runOutbox,
  runFeed,
  runLoads,
  retryPictures,
  followProject,
  endChecks,
];

/**
 * Shows the project in `element` until the signal aborts.
 * @type {(element: Element, facts: Facts, signal: AbortSignal) => Page}
 */
export function mount(element, facts, signal) {
  const store = createStore(initialState(facts, keptState(facts)));
  const page = Object.assign(store, {
    signal,
    previews: new Previews(store),
    viewport: new Viewport(),
  });
  for (const effect of EFFECTS) effect(page);
  const measure = () => page.dispatch("set", { room: { width: innerWidth, height: innerHeight } });
  addEventListener("resize", measure, { signal });
  measure();
  const root = render(element, h(Provider, { page }, h(App)));
  signal.addEventListener("abort", () => root.unmount());
  return page;
}
