// The gap between two panels, which can be dragged or moved with the arrow keys.

import { tryStorage } from "../effects/identity.js";
import { h, useLayoutEffect, useRef } from "./react.js";

/**
 * The panel beside it, and that panel's least size and greatest share.
 * @type {Record<string, ["previousElementSibling" | "nextElementSibling", number, number]>}
 */
const PANELS = {
  left: ["previousElementSibling", 170, 0.3],
  right: ["nextElementSibling", 240, 0.45],
  lower: ["nextElementSibling", 90, 0.8],
};

/**
 * It sets the style's variable of its name.
 * @type {View<{name: string}>}
 */
export function Divider({ name }) {
  const [ref, [side, least, share], isLevel] = [
    useRef(/** @type {HTMLElement | null} */ (null)),
    PANELS[name],
    name === "lower",
  ];
  const apply = (/** @type {string | null} */ size) =>
    ref.current?.parentElement?.style.setProperty(`--${name}`, size);
  useLayoutEffect(() => apply(tryStorage(() => localStorage.getItem(`jgcviz:size:${name}`))), []);

  /** @param {number} pixels */
  function move(pixels) {
    const [panel, whole] = [ref.current?.[side], ref.current?.parentElement].map(
      (one) => one?.[isLevel ? "clientHeight" : "clientWidth"] ?? 0,
    );
    const size = `min(${Math.max(least, Math.min(share * whole, panel + (name === "left" ? pixels : -pixels)))}px, ${100 * share}%)`;
    apply(size);
    tryStorage(() => localStorage.setItem(`jgcviz:size:${name}`, size));
  }

  return h(".divider", {
    ...{
      ref,
      role: "separator",
      tabIndex: 0,
      "aria-label": `Size of the ${name} panel`,
      "aria-orientation": isLevel ? "horizontal" : "vertical",
    },
    onPointerDown: ({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId),
    onPointerMove: ({ currentTarget, pointerId, nativeEvent }) =>
      currentTarget.hasPointerCapture(pointerId) &&
      move((isLevel ? nativeEvent.offsetY : nativeEvent.offsetX) - 5),
    onPointerUp: ({ currentTarget }) => currentTarget.blur(),
    onKeyDown: (press) =>
      press.key.startsWith("Arrow") && [
        press.preventDefault(),
        move(["ArrowLeft", "ArrowUp"].includes(press.key) ? -20 : 20),
      ],
  });
}
