// The only place where the state is replaced.

import { reduce } from "../state/reducer.js";

/** @type {(state: State) => Store} */
export function createStore(state) {
  const effects = new Set();
  const views = new Set(); // told last, so that an action is on its way before anything is drawn
  /** @type {Store} */
  const store = {
    state,
    dispatch(name, detail, at = performance.now()) {
      const before = store.state;
      store.state = reduce(before, name, /** @type {never} */ (detail), at);
      if (store.state === before) return;
      for (const listener of [...effects, ...views]) listener();
    },
    subscribe(listener, isView = false) {
      const listeners = isView ? views : effects;
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
  };
  return store;
}

/**
 * Calls `react` now, and whenever the part changes.
 * @type {<Part>(page: Page, part: Select<Part>, react: (part: Part) => void) => void}
 */
export function watch(page, part, react) {
  let last = part(page.state);
  const stop = page.subscribe(() => {
    const now = part(page.state);
    if (now === last) return;
    last = now;
    react(now);
  });
  page.signal.addEventListener("abort", stop);
  react(last);
}
