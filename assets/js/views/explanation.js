// Why the selected sample has its label.

import { classById, nouns } from "../state/selectors.js";
import { percent } from "../words.js";
import { section, swatch } from "./pieces.js";
import { Tile } from "./previews.js";
import { Group, h, usePage } from "./react.js";

const SHOWN = 10;

/**
 * @type {<Item extends Neighbour>(state: State, links: Item[],
 *   caption: (link: Item) => React.ReactNode) => React.ReactNode[]}
 */
export function tilesOf(state, links, caption) {
  const figure = (/** @type {(typeof links)[0]} */ link) => {
    const labelClass = classById(state, link.label);
    return h(
      "figure",
      { key: link.row },
      h(Tile, { row: link.row, labelClass, title: labelClass?.name }),
      h("figcaption", caption(link)),
    );
  };
  return links.length ? [h(".tiles", links.slice(0, SHOWN).map(figure))] : [];
}

/** @type {View<{why: Explanation}>} */
export function Reasons({ why }) {
  const { state } = usePage();
  const tag = state.facts.tags && classById(state, why.label);
  const weight = (/** @type {Link} */ { share }) => percent(share);
  const opinions = why.views.map(({ name, agreement, favours }) => {
    const rival = favours !== why.label && classById(state, favours);
    return [
      h("span.name", { title: name }, name),
      h("progress", { max: 1, value: agreement }),
      h("span.name", rival ? [swatch(rival), ` ${rival.name}`] : percent(agreement)),
    ];
  });
  return h(
    Group,
    section(
      tag ? `Typical of ${tag.name}` : "Typical of its class",
      why.traits.map(([trait, share]) =>
        h(
          "span.chip",
          { title: `${percent(share)} of the samples with this have that ${nouns(state).one}` },
          trait,
        ),
      ),
    ),
    section("Its neighbours, by weight", tilesOf(state, why.neighbours, weight)),
    section("Human labels that count most", tilesOf(state, why.labels, weight)),
    why.label >= 0 && section("How far each view agrees", [h(".opinions", opinions)]),
  );
}
