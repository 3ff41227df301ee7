// A sample's own content: its id, its text or its picture.

import { colourOf } from "../colours.js";
import { pictureUrl } from "../effects/requests.js";
import { shortened } from "../words.js";
import { h, useEffect, useLayoutEffect, usePage, useRef, useState } from "./react.js";

/** @param {number} row */
export function usePreview(row, { whole = false } = {}) {
  const { previews } = usePage().page;
  const [, setLoaded] = useState(/** @type {Preview | undefined} */ (undefined));
  const update = () => setLoaded(previews.known.get(row));
  useEffect(() => {
    if (!previews.known.has(row)) previews.load([row]).then(update);
    if (whole && previews.known.get(row)?.is_cut !== false) {
      previews.loadWhole(row).then(update, () => {});
    }
  }, [previews, row, whole]);
  return previews.known.get(row);
}

/**
 * Calls `onShown` once the sample's content, and its picture if it has one, are there.
 * @param {number} row
 * @param {() => void} onShown
 */
export function useShown(row, onShown, { whole = false } = {}) {
  const { state } = usePage();
  const preview = usePreview(row, { whole });
  const ref = useRef(/** @type {HTMLImageElement | null} */ (null));

  function report() {
    const { current } = ref;
    current?.classList.toggle("pixels", current.naturalWidth < 64);
    if (preview && (!current || (current.complete && current.naturalWidth))) onShown();
  }

  useLayoutEffect(report);
  return {
    preview,
    picture:
      state.facts.pictures &&
      h("img", {
        key: row,
        ref,
        src: pictureUrl(state, row),
        alt: "",
        draggable: false,
        onLoad: report,
      }),
  };
}

/** @type {View<{row: number}>} */
export const Id = ({ row }) => usePreview(row)?.id;

/** @type {View<{row: number}>} */
function Snippet({ row }) {
  const { id, text, cells = [] } = usePreview(row) ?? {};
  return (
    shortened(text ?? "", 300) ||
    h(
      "span",
      h("b", id),
      cells.slice(0, 12).map(([, value]) => ` · ${value}`),
      cells.length > 12 && " …",
    )
  );
}

/** @type {View<{row: number}>} */
export function Thumbnail({ row }) {
  const { state } = usePage();
  return state.facts.pictures
    ? h("img", { key: row, src: pictureUrl(state, row), alt: "", draggable: false })
    : h(Snippet, { row });
}

/**
 * A sample that is only to be looked at.
 * @type {View<{row: number}>}
 */
export const Example = ({ row, children }) =>
  h(".example", { "data-row": row }, h("span.snippet", h(Thumbnail, { row })), children);

/**
 * A button that shows a sample, underlined in its class's colour. It selects it, unless told
 * otherwise. A text may have a `caption` under it, as many classes share a colour.
 * @type {View<{row: number, labelClass?: LabelClass, caption?: string, title?: string,
 *   onClick?: () => void}>}
 */
export function Tile({ row, labelClass, caption, ...more }) {
  const { state, dispatch } = usePage();
  const style = { "--colour": labelClass ? colourOf(state.facts, labelClass) : "transparent" };
  return h(
    "button.tile",
    {
      style,
      "data-row": row,
      "aria-label": `Row ${row}`,
      onClick: () => dispatch("select", { rows: [row] }),
      ...more,
    },
    state.facts.pictures ? h(Thumbnail, { row }) : h("span.snippet", h(Snippet, { row })),
    caption !== undefined && !state.facts.pictures && h("small", caption),
  );
}
