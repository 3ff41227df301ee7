// Small likenesses of samples and classes, and controls that several views use.

import { urlOf } from "../effects/requests.js";
import { KEYS } from "../state/selectors.js";
import { h, useEffect, useLayoutEffect, usePage, useRef, useState } from "./react.js";

const SYMBOLS = ["circle", "square", "triangle-up", "diamond"];

/** @type {(facts: Facts, one?: {colour: number | null}) => string} */
export const colourOf = ({ palette, noClassColour }, one) =>
  typeof one?.colour === "number" ? palette[one.colour % palette.length] : noClassColour;

/** @type {(facts: Facts, one?: LabelClass) => string} */
export const symbolOf = ({ palette }, one) =>
  SYMBOLS[Math.floor((one?.colour ?? 0) / palette.length) % SYMBOLS.length];

/** @type {View<{one?: LabelClass}>} */
function Swatch({ one }) {
  const { facts } = usePage().state;
  return h(`span.swatch.${symbolOf(facts, one)}`, { style: { "--colour": colourOf(facts, one) } });
}

/** @param {LabelClass} [one] */
export const swatch = (one) => h(Swatch, { one });

/** @param {LabelClass} one */
export const keyed = (one) => [
  h("kbd", KEYS[one.key ?? -1]),
  swatch(one),
  h("span.name", breakable(one.name)),
];

/** @type {(text: React.ReactNode) => React.ReactNode} */
export const hint = (text) => text && h("p.hint", text);

/** @type {(title: string, content: React.ReactNode[]) => React.ReactNode} */
export const section = (title, content) =>
  content.length > 0 && h("section", h("h3", title), content);

/** @param {Work | undefined} work */
export const progressOf = (work) =>
  work?.busy && [
    h("span", `${work.step}…`),
    h("progress", { max: 1, value: work.share || undefined }),
  ];

/**
 * @type {(options: Record<string, React.ReactNode>, chosen: string, choose: (value: string) =>
 *   void, hints?: Record<string, string>) => React.ReactNode}
 */
export const segments = (options, chosen, choose, hints) =>
  h(
    ".segments",
    Object.entries(options).map(([value, text]) =>
      h(
        "button",
        { "aria-pressed": value === chosen, title: hints?.[value], onClick: () => choose(value) },
        text,
      ),
    ),
  );

/** @type {(options: [string | number, string][]) => React.ReactNode} */
export const optionsOf = (options) => options.map(([value, text]) => h("option", { value }, text));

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
  const [{ state }, preview, ref] = [
    usePage(),
    usePreview(row, { whole }),
    useRef(/** @type {HTMLImageElement | null} */ (null)),
  ];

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
        src: urlOf(state, `pictures/${row}`),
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
    text?.slice(0, 300) ||
    h(
      "span",
      h("b", id),
      cells.slice(0, 12).map(([, value]) => ` · ${value}`),
    )
  );
}

/** @type {View<{row: number}>} */
export function Likeness({ row }) {
  const { state } = usePage();
  return state.facts.pictures
    ? h("img", { key: row, src: urlOf(state, `pictures/${row}`), alt: "", draggable: false })
    : h(Snippet, { row });
}

/**
 * A button that shows a sample, underlined in its class's colour. It selects it, unless told
 * otherwise.
 * @type {View<{row: number, one?: LabelClass, title?: string, onClick?: () => void}>}
 */
export function Tile({ row, one, ...more }) {
  const { state, dispatch } = usePage();
  const style = { "--colour": one ? colourOf(state.facts, one) : "transparent" };
  return h(
    "button.tile",
    {
      style,
      "data-row": row,
      "aria-label": `Row ${row}`,
      onClick: () => dispatch("select", { rows: [row] }),
      ...more,
    },
    h(Likeness, { row }),
  );
}

/**
 * Lets a name such as `card_not_working` wrap between its words.
 * @type {(name: string) => React.ReactNode}
 */
export const breakable = (name) => name.split(/(?<=[_/.])/).map((part) => [part, h("wbr")]);
