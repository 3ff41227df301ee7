// A screen of predictions, to correct and then to confirm.

import { colourOf } from "../colours.js";
import { confirmed } from "../state/screenful.js";
import { classes } from "../state/selectors.js";
import { breakable, hint, swatch } from "./pieces.js";
import { useShown } from "./previews.js";
import { h, usePage } from "./react.js";

/** @type {View<{screen: Screenful | null}>} */
export function ScreenCard({ screen }) {
  const { state, dispatch } = usePage();
  const keys = [
    "Mark a stray by click or arrows, then press its class’s key. ",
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
        `Confirm ${screen ? confirmed(screen).count : 0} `,
        h("kbd", "↵"),
      ),
    ),
    screen
      ? h(
          ".screen",
          { "data-across": state.facts.pictures ? 6 : 2 },
          screen.tiles.map((tile) => h(CheckedTile, { key: tile.row, tile })),
        )
      : hint(
          state.found?.query === state.query ? "No prediction is left to check here." : "Loading…",
        ),
  );
}

/** @type {View<{tile: ScreenTile}>} */
function CheckedTile({ tile: { row, labelClass, predicted } }) {
  const { state, dispatch } = usePage();
  const { preview, picture } = useShown(row, () => dispatch("seen", row));
  const known = classes(state).find(({ name }) => name === labelClass?.name);
  const words =
    preview?.text ??
    preview?.cells.map(([name, value]) => h("span.pairing", h("i", name), ` ${value}`));
  const corrected = labelClass?.name === predicted ? "" : "corrected";

  function toggle() {
    dispatch("select", { rows: [row] });
    dispatch("skip");
  }

  return h(
    ".checked",
    {
      "data-row": row,
      "aria-selected": state.selection.rows[0] === row,
      className: labelClass ? corrected : "left-out",
      style: { "--colour": colourOf(state.facts, known) },
      onClick: () => dispatch("select", { rows: [row] }),
      onDoubleClick: () => dispatch("zoom"),
    },
    picture ? h(".content", picture) : h("p.content", words),
    h(
      ".bar",
      labelClass
        ? [swatch(known), h("b.grow", breakable(labelClass.name))]
        : h("span.grow.hint", "Left out"),
      h(
        "button.link",
        {
          "aria-label": "Leave out",
          title: "Leave out",
          tabIndex: -1,
          onClick: toggle,
        },
        labelClass ? "×" : "↺",
      ),
    ),
  );
}
