// A screen of predictions, to correct and then to confirm.

import { colourOf } from "../colours.js";
import { placedClasses } from "../state/place_keys.js";
import {
  confirmed,
  currentSorting,
  isCorrected,
  isListReady,
  labelSince,
} from "../state/screenful.js";
import { classNow, sortedClass } from "../state/selectors.js";
import { PLACE_KEYS, tagsOf } from "../state/tags.js";
import { Clipped } from "./clipped.js";
import { hint, keyed, swatch } from "./pieces.js";
import { useShown } from "./previews.js";
import { h, usePage } from "./react.js";

/** @type {View<{screen: Screenful | null}>} */
export function ScreenCard({ screen }) {
  const { state, dispatch } = usePage();
  const tag = state.mode.kind === "screenful" && classNow(state, state.mode.tag);
  const sorted = sortedClass(state);
  const parts = placedClasses(state).map(
    (part, place) => part && h("span.bar", keyed(part, PLACE_KEYS[place])),
  );
  const keys = [
    tag
      ? [
          "Does each have ",
          h("b", tag.name),
          "? Mark a wrong one by click or arrows, and ",
          h("kbd", "X"),
          " flips it. ",
        ]
      : [
          sorted && ["Sorting ", h("b", sorted.name), ". "],
          "Mark a stray by click or arrows, then press its class’s key. ",
        ],
    h("kbd", "S"),
    " leaves it out.",
  ];
  return h(
    "section#screen.card",
    h(
      ".bar",
      h("p.hint.grow", keys),
      h("button", { onClick: () => dispatch("check", false) }, "Done ", h("kbd", "Esc")),
      h(
        "button.primary.once",
        { disabled: !screen, onClick: () => dispatch("accept") },
        `Confirm ${screen ? confirmed(state, screen).count : 0} `,
        h("kbd", "↵"),
      ),
    ),
    sorted && h("#part-keys.bar", parts),
    screen
      ? h(
          ".screen",
          {
            "data-across": screen.grid.across,
            style: { "--across": screen.grid.across, "--down": screen.grid.down },
          },
          screen.tiles.map((tile) => h(CheckedTile, { key: tile.row, tile })),
        )
      : hint(whyEmpty(state)),
  );
}

/** @type {Select<string>} */
function whyEmpty(state) {
  const { mode, found, labels } = state;
  if (labels?.placing) return "Placing the samples outside the graph…";
  const sorted = sortedClass(state);
  const isReady = sorted ? currentSorting(state) : isListReady(state);
  if (!isReady) return state.offline ? "Waiting for the server…" : "Loading…";
  const leftOut = mode.kind === "screenful" && mode.leftOut.length > 0;
  const but = leftOut ? ", but for those you left out" : "";
  if (sorted) return `Every label of “${sorted.name}” is sorted${but}. Esc goes back to the queue.`;
  return found?.failure ?? `No prediction is left to check here${but}.`;
}

/** @type {View<{tile: ScreenTile}>} */
function CheckedTile({ tile }) {
  const { row } = tile;
  const { state, dispatch } = usePage();
  const { preview, picture } = useShown(row, () => dispatch("seen", row));
  const since = labelSince(state, tile);
  const labelClass = since ?? classNow(state, tile.labelClass);
  const lacks = since && state.facts.tags ? !tagsOf(state, row).has.has(since) : tile.lacks;
  const name = `${lacks ? "not " : ""}${labelClass?.name}`;
  const words =
    preview?.text ??
    preview?.cells.map(([name, value]) => h("span.pairing", h("i", name), ` ${value}`));
  const corrected = isCorrected(state, tile) ? "corrected" : "";
  const toggling = labelClass ? "Leave out" : "Take in again";

  function toggle() {
    dispatch("select", { rows: [row] });
    dispatch("skip");
  }

  function zoom() {
    dispatch("select", { rows: [row] });
    dispatch("zoom");
  }

  return h(
    ".checked",
    {
      "data-row": row,
      "aria-selected": state.selection.rows[0] === row,
      className: labelClass ? corrected : "left-out",
      style: { "--colour": colourOf(state.facts, lacks ? undefined : labelClass) },
      onClick: () => dispatch("select", { rows: [row] }),
      onDoubleClick: () => dispatch("zoom"),
    },
    picture
      ? h(".content", picture)
      : h(Clipped, { className: "content", onMore: zoom }, words, preview?.is_cut && " …"),
    h(
      ".bar",
      labelClass
        ? [
            !lacks && swatch(labelClass),
            h(lacks ? "b.grow.lacks" : "b.grow", { title: name }, name),
          ]
        : h("span.grow.hint", "Left out"),
      since
        ? h("span.hint", "Labeled meanwhile")
        : h(
            "button.link.once",
            {
              "aria-label": toggling,
              title: toggling,
              tabIndex: -1,
              onClick: toggle,
            },
            labelClass ? "×" : "↺",
          ),
    ),
  );
}
