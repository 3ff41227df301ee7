// How a data set was read. See summary.py.

import { number } from "../words.js";
import { section, tableRow } from "./pieces.js";
import { h } from "./react.js";
import { inPageWords } from "./reading.js";

const MOST_NAMES = 40;

/** @param {Summary} summary */
export function summaryOf({
  samples,
  views,
  classes,
  labeled,
  truth,
  other_columns,
  notes,
  warnings,
}) {
  const totals = {
    [samples === 1 ? "sample" : "samples"]: samples,
    [views.length === 1 ? "view" : "views"]: views.length,
    [classes.length === 1 ? "class" : "classes"]: classes.length,
    labeled,
    "with ground truth": truth,
  };
  return [
    warnings.map((warning) => h("p.warning", { role: "alert" }, inPageWords(warning))),
    h(
      ".totals",
      Object.entries(totals).map(([name, value]) => h("div", h("b", number(value)), name)),
    ),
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
    section("Classes", chips(classes)),
    section("Columns shown with each sample", chips(other_columns)),
    section(
      "Guessed and skipped",
      notes
        .filter((note) => !warnings.includes(note))
        .map((note) => h("p.note", inPageWords(note))),
    ),
  ];
}

/** @param {string[]} names */
function chips(names) {
  if (!names.length) return [];
  const shown = names.slice(0, MOST_NAMES).map((name) => h("span", name));
  const more = names.length - shown.length;
  return [h(".chips", shown, more > 0 && `and ${number(more)} more`)];
}
