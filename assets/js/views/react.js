// The React that Dash serves, without a build step. Strings are always text, never markup.

export const { useEffect, useLayoutEffect, useMemo, useRef, useState } = React;

const PageContext = React.createContext(/** @type {{page: Page, state: State} | null} */ (null));

/**
 * `h("button#id.primary", attributes, ...children)`.
 * The attributes are optional, and children need no keys.
 * @type {Build}
 */
export const h = (/** @type {string | View} */ tag, /** @type {unknown[]} */ ...rest) => {
  const hasProps = rest[0]?.constructor === Object && !React.isValidElement(rest[0]);
  const props = /** @type {Attributes} */ (hasProps ? rest.shift() : {});
  const children = /** @type {React.ReactNode[]} */ (rest.flat(4));
  if (typeof tag !== "string") return React.createElement(tag, props, ...children);
  const [head, ...classes] = tag.split(".");
  const [name, id] = head.split("#");
  const className = [...classes, props.className].filter(Boolean).join(" ") || undefined;
  const type = name === "button" ? "button" : undefined; // a form's buttons would submit it
  return React.createElement(name || "div", { id, type, ...props, className }, ...children);
};

/** @type {View} */
export const Group = ({ children }) => children;

/** @type {View<{page: Page}>} */
export function Provider({ page, children }) {
  const subscribe = useMemo(() => onceAFrame(page), [page]);
  const state = React.useSyncExternalStore(subscribe, () => page.state);
  return React.createElement(PageContext.Provider, { value: { page, state } }, children);
}

/**
 * What a person does shows at once. The server's answers, which come in bursts, share one
 * rendering.
 * @type {(page: Page) => Store["subscribe"]}
 */
const onceAFrame = (page) => (notify) => {
  let frame = 0;
  return page.subscribe(() => {
    cancelAnimationFrame(frame);
    if (window.event) notify();
    else frame = requestAnimationFrame(notify);
  }, true);
};

export function usePage() {
  const { page, state } = /** @type {{page: Page, state: State}} */ (React.useContext(PageContext));
  return { page, state, dispatch: page.dispatch };
}

/**
 * @param {Element} element
 * @param {React.ReactNode} content
 */
export function render(element, content) {
  const root = /** @type {typeof import("react-dom/client")} */ (
    /** @type {unknown} */ (ReactDOM)
  ).createRoot(element);
  root.render(content);
  return root;
}
