// The gap between two panels, which can be dragged or moved with the arrow keys.

import { tryStorage } from "../effects/identity.js";
import { h, useLayoutEffect, useRef } from "./react.js";

const KEY_STEP = 20; // pixels
/** Each panel's least size in pixels, and its greatest share of the page. */
const LIMITS = {
  left: { least: 170, share: 0.3 },
  right: { least: 240, share: 0.45 },
  lower: { least: 90, share: 0.8 },
};

/**
 * It sets the CSS variable that has the panel's name.
 * @type {View<{name: keyof typeof LIMITS}>}
 */
export function Divider({ name }) {
  const ref = useRef(/** @type {HTMLElement | null} */ (null));
  const isHorizontal = name === "lower";
  const storageKey = `jgcviz:size:${name}`;
  const apply = (/** @type {string | null} */ size) =>
    ref.current?.parentElement?.style.setProperty(`--${name}`, size);
  useLayoutEffect(() => apply(tryStorage(() => localStorage.getItem(storageKey))), []);

  /** @param {number} pixels */
  function move(pixels) {
    const { least, share } = LIMITS[name];
    const side = isHorizontal ? "clientHeight" : "clientWidth";
    const panel =
      name === "left" ? ref.current?.previousElementSibling : ref.current?.nextElementSibling;
    const wanted = (panel?.[side] ?? 0) + (name === "left" ? pixels : -pixels);
    const most = share * (ref.current?.parentElement?.[side] ?? 0);
    const size = `min(${Math.max(least, Math.min(most, wanted))}px, ${100 * share}%)`;
    apply(size);
    tryStorage(() => localStorage.setItem(storageKey, size));
  }

  return h(".divider", {
    ref,
    role: "separator",
    tabIndex: 0,
    "aria-label": `Size of the ${name} panel`,
    "aria-orientation": isHorizontal ? "horizontal" : "vertical",
    onPointerDown: ({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId),
    onPointerUp: ({ currentTarget }) => currentTarget.blur(),
    onPointerMove({ currentTarget, pointerId, nativeEvent }) {
      if (!currentTarget.hasPointerCapture(pointerId)) return;
      move((isHorizontal ? nativeEvent.offsetY : nativeEvent.offsetX) - 5);
    },
    onKeyDown(press) {
      if (!press.key.startsWith("Arrow")) return;
      press.preventDefault();
      move(["ArrowLeft", "ArrowUp"].includes(press.key) ? -KEY_STEP : KEY_STEP);
    },
  });
}
