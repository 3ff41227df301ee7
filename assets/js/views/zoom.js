// The selected sample at the screen's size. The class keys work here too.

import { pictureUrl } from "../effects/requests.js";
import { Dialog } from "./modal.js";
import { hint } from "./pieces.js";
import { usePreview } from "./previews.js";
import { h, usePage, useState } from "./react.js";
import { SampleText } from "./sample_text.js";

const WHOLE = { scale: 1, origin: "50% 50%" };

/** @type {View<{row: number}>} */
export function Zoom({ row }) {
  const { state } = usePage();
  const preview = usePreview(row, { whole: true });
  const [{ scale, origin }, setZoom] = useState(WHOLE);
  const by = (/** @type {number} */ factor, at = origin) =>
    setZoom({ scale: Math.min(16, Math.max(1, scale * factor)), origin: at });

  /**
   * The picture follows the pointer, so that every part can be reached without dragging.
   * @param {React.MouseEvent} event
   */
  function pointed({ currentTarget, clientX, clientY }) {
    const { left, top, width, height } = currentTarget.getBoundingClientRect();
    return `${(100 * (clientX - left)) / width}% ${(100 * (clientY - top)) / height}%`;
  }

  const picture = h(
    ".zoomed",
    {
      tabIndex: 0,
      onWheel: (event) => by(Math.exp(-Math.sign(event.deltaY) / 4), pointed(event)),
      onClick: (event) => by(scale > 1 ? 0 : 3, pointed(event)),
      onPointerMove: (event) => by(1, pointed(event)),
      onKeyDown: ({ key }) => by({ "+": 1.5, "=": 1.5, "-": 1 / 1.5 }[key] ?? 1),
    },
    h("img", {
      src: pictureUrl(state, row, true),
      alt: "",
      draggable: false,
      style: { scale: `${scale}`, transformOrigin: origin },
    }),
  );
  return h(
    Dialog,
    { title: `Sample ${preview?.id ?? ""}` },
    h(
      "#zoom",
      state.facts.pictures && [picture, hint("Click, scroll, or press + and − to zoom.")],
      preview?.text && h("p", { tabIndex: 0 }, h(SampleText, { preview })),
      !state.facts.pictures &&
        h(
          "dl.cells",
          preview?.cells.map(([name, value]) => [h("dt", name), h("dd", value)]),
        ),
    ),
  );
}
