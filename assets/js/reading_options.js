// The form that overrides the readers' guesses. Its fields are the commands' options.

import { element } from "./dom.js";

const TEXTS = {
  labels: ["Labels to start from", "--labels", "column or file"],
  truth: ["Ground truth", "--truth", "column or file"],
  id_column: ["Ids", "--id-column", "column"],
  text_column: ["Text", "--text-column", "column"],
  image_column: ["Image paths", "--image-column", "column"],
  previews: ["Previews", "--previews", "folder"],
  views: ["Views", "--view", "colour=r,g,b; shape=edge_*"],
  ignore: ["Not features", "--ignore", "columns or patterns"],
  sheet: ["Sheet", "--sheet", "name"],
  image_shape: ["Image shape", "--image-shape", "28x28"],
  descriptors: ["Descriptors", "--descriptors", "pixels, hog, colour"],
};
const CHOICES = {
  encoders: ["Pretrained model", "--encoder", { none: "none" }],
  header: ["Header", "--header", { yes: true, no: false }],
  decimal: ["Decimal mark", "--decimal", { point: ".", comma: "," }],
  samples_in: ["Samples are", "--samples-in", { rows: "rows", columns: "columns" }],
  image_order: ["Pixels run", "--image-order", { "row by row": "C", "column by column": "F" }],
};

/** Calls `changed` with the options whenever one is edited. */
export function optionsForm(changed) {
  const label = (title, flag, control) => element("label", {}, element("span", {}, title, element("code", {}, flag)), control);
  const texts = Object.entries(TEXTS).map(([name, [title, flag, placeholder]]) => label(title, flag, element("input", { name, placeholder, autocomplete: "off" })));
  const choices = Object.entries(CHOICES).map(([name, [title, flag, values]]) =>
    label(title, flag, element("select", { name }, element("option", { value: "" }, "guess"), Object.keys(values).map((text) => element("option", {}, text)))),
  );
  const form = element("form.fields", { onsubmit: (event) => event.preventDefault() }, texts, choices);
  form.onchange = () => {
    const given = [...new FormData(form)].map(([name, text]) => [name, text.trim()]).filter(([, text]) => text);
    const value = (name, text) => (name === "views" ? text.split(";").map((view) => view.trim()) : (CHOICES[name]?.[2][text] ?? text));
    changed(Object.fromEntries(given.map(([name, text]) => [name, value(name, text)])));
  };
  return element("details", {}, element("summary", {}, "Override a guess"), form);
}
