// The Model card and its editor, which leaves the map in view. See models.py.

import { Refusal, call, oneAtATime } from "./api.js";
import { byId, counted, element, fill, refill } from "./dom.js";
import { author } from "./identity.js";
import { emit, on, state } from "./state.js";

const parts = {};
const edits = []; // functions from one spec to the next, applied in order
let form = null;
let refusal = null;

export function startModelPanel() {
  const weak = element("input", { type: "checkbox" });
  weak.onchange = () => {
    state.marksWeak = weak.checked;
    emit("view");
  };
  Object.assign(parts, { fields: element(".scroll"), error: element("p.failure", { role: "alert", hidden: true }) });
  const reset = element("button", { onclick: () => edit(({ name }) => ({ name }), true), title: "Restore this model’s parameters, and turn every view on" }, "Reset");
  const editor = byId("model-editor");
  fill(editor, element(".bar", {}, element("h2.grow", {}, "Model"), reset, element("button.primary", { onclick: () => toggle(false) }, "Done")), parts.fields, parts.error, element("label.check", {}, weak, "Mark weakly connected samples"));
  editor.onkeydown = (event) => {
    if (event.key !== "Escape") return;
    event.stopPropagation();
    toggle(false);
  };
  editor.onchange = ({ target }) => target.type !== "number" && target.matches(":hover") && target.blur();
  byId("edit-model").onclick = () => toggle(editor.hidden);
  on("auditing", () => toggle(false));
  on("fit", sync);
  on("status", drawError);
}

function toggle(open) {
  byId("model-editor").hidden = !open;
  byId("edit-model").ariaExpanded = open;
}

function edit(change, redraws = false) {
  edits.push({ change, redraws });
  sync();
}

const sync = oneAtATime(async () => {
  if (!edits.length) form = await call("model").catch(() => form);
  while (edits.length) {
    const { change, redraws } = edits.shift();
    try {
      form = await call("model", { model: change(form.spec), author: author() });
      refusal = null;
    } catch (error) {
      refusal = `${error instanceof Refusal ? inPlainWords(error.message) : "The server cannot be reached."} Nothing was changed.`;
    }
    showValues(redraws || !refusal || document.activeElement.type !== "number");
    emit("view");
  }
  if (form) draw();
});

const inPlainWords = (message) => message.replace(/^\w+/, (first) => form.parameters.find(({ name }) => name === first)?.words ?? first);

function draw() {
  const { spec, models, parameters, views, account, lacksEncoder } = form;
  const title = new Map(models).get(spec.name);
  const [used, changed] = [views.filter((view) => view.on).length, parameters.filter(({ value, usual }) => value !== usual).length];
  const about = [used < views.length ? `${used} of ${views.length} views` : counted(used, "view"), changed > 0 && `${counted(changed, "setting")} changed`].filter(Boolean).join(" · ");
  refill(byId("model-summary"), [title, about, account, lacksEncoder], () => [
    element("p.name", {}, title),
    element("p.hint.name", {}, about),
    account.map(([heading, phrase]) => element("p.account", { title: phrase }, element("b", {}, heading), ` ${phrase}`)),
    lacksEncoder && element("a.warning", { href: "#data" }, "No pretrained model, so expect more mistakes. How to get one"),
  ]);
  refill(parts.fields, spec.name, () => [
    modelSelect(),
    element("section", {}, parameters.map(parameterRow)),
    element("section", {}, element("h3.heading", {}, element("span", {}, "Views"), element("span", {}, "Weight")), views.map(viewRow)),
  ]);
  showValues(false);
  parts.fields.querySelectorAll(".weight").forEach((cell, at) => {
    const { on: isOn, weight } = views[at];
    cell.textContent = weight === null ? (isOn ? "…" : "off") : `${Math.round(100 * weight)}%`;
    cell.style.setProperty("--share", weight ?? 0);
  });
  drawError();
}

/** A number that is being typed is left alone, unless `everywhere`. */
function showValues(everywhere) {
  for (const control of parts.fields.querySelectorAll("input, select")) {
    if (everywhere || control.type !== "number" || control !== document.activeElement) control.showValue();
  }
}

function drawError() {
  const failure = state.status?.solver.failure;
  const text = refusal ?? (failure && `The model failed (${failure}).`) ?? "";
  if (parts.error.textContent !== text) Object.assign(parts.error, { textContent: text, hidden: !text });
}

function modelSelect() {
  const select = element("select", { ariaLabel: "Method" }, form.models.map(([value, text]) => element("option", { value }, text)));
  select.onchange = ({ target: { value: name } }) => edit(({ views_off }) => ({ name, views_off }));
  select.showValue = () => (select.value = form.spec.name);
  return select;
}

function parameterRow({ name, words, usual, options }) {
  const current = () => form.parameters.find((one) => one.name === name)?.value;
  const set = (value) => edit((spec) => ({ ...spec, [name]: value === usual ? undefined : value }));
  let control;
  if (options) {
    control = element("select", { onchange: () => set(options[control.selectedIndex][0]) }, options.map(([, text]) => element("option", {}, text)));
    control.showValue = () => (control.selectedIndex = options.findIndex(([value]) => value === current()));
  } else if (typeof usual === "boolean") {
    control = element("input", { type: "checkbox", onchange: () => set(control.checked) });
    control.showValue = () => (control.checked = current());
  } else {
    control = element("input", { type: "number", step: "any", placeholder: usual ?? "automatic" });
    control.onchange = () => set(control.validity.badInput ? "not a number" : control.value ? control.valueAsNumber : usual);
    control.showValue = () => (control.value = current() ?? "");
  }
  return element("label.setting", { title: name }, element("span.name", {}, words), control);
}

function viewRow({ name }, at) {
  const box = element("input", { type: "checkbox" });
  box.onchange = ({ target: { checked } }) =>
    edit((spec) => ({ ...spec, views_off: [...(spec.views_off ?? []).filter((other) => other !== name), ...(checked ? [] : [name])] }));
  box.showValue = () => (box.checked = form.views[at].on);
  return element(".setting", {}, element("label.check", { title: name }, box, element("span.name", {}, name)), element("span.weight"));
}
