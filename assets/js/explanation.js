// Why the selected sample has its label: in the sample panel on request, and on the Graph page.

import { call, oneAtATime } from "./api.js";
import { element } from "./dom.js";
import { swatch, tile } from "./previews.js";
import { classById, emit, on, pointOf, select, state } from "./state.js";

const SHOWN = 10;
let latest = null;

export function startExplanation() {
  on("selection fit revision page explain", load);
}

export function toggleExplanation() {
  state.explaining = !state.explaining;
  emit("explain");
  emit("explanation");
}

/** The explanation of the selection, if one is wanted and has arrived. */
export const explanation = () => (isWanted() && latest?.row === state.selection[0] ? latest : null);

const isWanted = () => !state.auditing && (state.page === "graph" ? state.selection.length > 0 : state.explaining && state.selection.length === 1);

const load = oneAtATime(async () => {
  if (!isWanted()) return;
  latest = await call(`samples/${state.selection[0]}/why`).catch(() => null);
  emit("explanation");
});

export function explanationParts({ label, neighbours, views, labels }) {
  const percent = (share) => `${Math.round(100 * share)}%`;
  const section = (title, content) => element("section", {}, element("h3", {}, title), content);
  const links = (list) =>
    element(".tiles", {}, list.slice(0, SHOWN).map(({ row, label: id, share }) =>
      element("figure", {}, tile(row, { onclick: () => select([row]), title: classById(id)?.name ?? "" }, classById(id)), element("figcaption", {}, percent(share))),
    ));
  const opinion = ({ name, agreement, favours }) => [
    element("span.name", { title: name }, name),
    element("progress", { max: 1, value: agreement, title: percent(agreement) }),
    element("span.name", {}, favours === label || !classById(favours) ? percent(agreement) : [swatch(classById(favours)), ` ${classById(favours).name}`]),
  ];
  return [
    neighbours.length > 0 && section("Its neighbours, by weight", links(neighbours)),
    labels.length > 0 && section("Human labels that count most", links(labels)),
    label >= 0 && section("How far each view agrees", element(".opinions", {}, views.map(opinion))),
  ];
}

/** Lines from the sample to its neighbours; `x` and `y` hold each point's pixel. */
export function paintEdges(pen, x, y) {
  const { row, neighbours = [] } = explanation() ?? {};
  const from = pointOf(row);
  for (const { row: other, share } of from === undefined ? [] : neighbours) {
    Object.assign(pen, { strokeStyle: "#1c2230a0", lineWidth: 0.5 + 10 * Math.min(share, 0.25) });
    pen.beginPath();
    pen.moveTo(x[from], y[from]);
    pen.lineTo(x[pointOf(other)], y[pointOf(other)]);
    pen.stroke();
  }
}
