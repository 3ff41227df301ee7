// How a data set was read. See summary.py.

import { nouns } from "../state/selectors.js";
import { number } from "../words.js";
import { section, tableRow } from "./pieces.js";
import { h } from "./react.js";
import { inPageWords } from "./reading.js";

const MOST_NAMES = 40;

/** @param {Summary} summary */
export function summaryOf(summary) {
  const { one, many, Many } = nouns({ facts: summary });
  const { samples, views, classes, labeled, truth, weak, other_columns, warnings } = summary;
  return [
    warnings.map((warning) => h("p.warning", { role: "alert" }, inPageWords(warning))),
    totalsOf([
      [samples, "sample", "samples"],
      [views.length, "view", "views"],
      [classes.length, one, many],
      [labeled, "labeled", "labeled"],
      [truth, "with ground truth", "with ground truth"],
      ...(weak ? [/** @type {const} */ ([weak, "with a weak label", "with weak labels"])] : []),
    ]),
    h(
      "table",
      h(
        "tbody",
        tableRow("th", ["View", "Features", "Samples that lack it"]),
        views.map((view) =>
          tableRow("td", [view.name, number(view.features), number(view.missing)]),
        ),
      ),
    ),
    section(Many, chips(classes)),
    section("Columns shown with each sample", chips(other_columns)),
    notesOf(summary),
  ];
}

/** @param {(readonly [number, string, string])[]} totals Each with its name for one, and for several. */
export const totalsOf = (totals) =>
  h(
    ".totals",
    totals.map(([value, one, many]) => h("div", h("b", number(value)), value === 1 ? one : many)),
  );

/** @param {Summary} summary */
export const notesOf = ({ notes, warnings }) =>
  section(
    "Guessed and skipped",
    notes.filter((note) => !warnings.includes(note)).map((note) => h("p.note", inPageWords(note))),
  );

/** @param {string[]} names */
export function chips(names) {
  if (!names.length) return [];
  const shown = names.slice(0, MOST_NAMES).map((name) => h("span", name));
  const more = names.length - shown.length;
  return [h(".chips", shown, more > 0 && `and ${number(more)} more`)];
}
