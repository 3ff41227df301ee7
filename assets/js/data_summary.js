// How a data set was read. See summary.py.

import { element, number } from "./dom.js";

const MOST_NAMES = 40;

export function summaryOf({ samples, views, classes, labeled, truth, other_columns: columns, notes, warnings }) {
  const figure = (value, name) => element("div", {}, element("b", {}, number(value)), name);
  const row = (cell, ...texts) => element("tr", {}, texts.map((text) => element(cell, {}, text)));
  const section = (title, content) => element("section", {}, element("h3", {}, title), content);
  const chips = (names) =>
    element(".chips", {}, names.slice(0, MOST_NAMES).map((name) => element("span", {}, name)), names.length > MOST_NAMES && `and ${number(names.length - MOST_NAMES)} more`);
  return [
    ...warnings.map((warning) => element("p.warning", { role: "alert" }, warning)),
    element(".totals", {}, figure(samples, "samples"), figure(views.length, "views"), figure(classes.length, "classes"), figure(labeled, "labeled"), figure(truth, "with ground truth")),
    element("table", {}, row("th", "View", "Features", "Samples that lack it"), views.map((view) => row("td", view.name, number(view.features), number(view.missing)))),
    classes.length > 0 && section("Classes", chips(classes)),
    columns.length > 0 && section("Columns shown with each sample", chips(columns)),
    notes.length > 0 && section("Guessed and skipped", element("ul", {}, notes.filter((note) => !warnings.includes(note)).map((note) => element("li", {}, note)))),
  ];
}
