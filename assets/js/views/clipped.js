// Text in a box that may be too small for it.

import { h, useLayoutEffect, useRef, useState } from "./react.js";

/**
 * While there is more below, a mark says so. Many systems hide scroll bars until they are used.
 * @type {View<{className: string, tabIndex?: number, onMore: () => void}>}
 */
export function Clipped({ className, tabIndex, onMore, children }) {
  const ref = useRef(/** @type {HTMLElement | null} */ (null));
  const [hasMore, setHasMore] = useState(false);

  function measure() {
    const { scrollTop = 0, clientHeight = 0, scrollHeight = 0 } = ref.current ?? {};
    setHasMore(scrollTop + clientHeight + 2 < scrollHeight);
  }

  useLayoutEffect(() => {
    const box = /** @type {HTMLElement} */ (ref.current);
    const sizes = new ResizeObserver(measure);
    for (const element of [box, ...box.children]) sizes.observe(element);
    return () => sizes.disconnect();
  }, []);
  return h(
    ".clipped",
    h("div", { ref, className, tabIndex, onScroll: measure }, h("div", children)),
    hasMore &&
      h("button.more", { title: "View in full (V)", tabIndex: -1, onClick: onMore }, "… more"),
  );
}
