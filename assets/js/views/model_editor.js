// The model's editor, which leaves the map in view.

import { call, causeInForm } from "../effects/requests.js";
import { percent } from "../words.js";
import { EncoderSection } from "./encoders.js";
import { optionsOf } from "./pieces.js";
import { h, usePage, useRef, useState } from "./react.js";

/** @typedef {(change: (spec: Spec) => Spec) => Promise<void>} Edit */

/** @type {View<{form: ModelForm, close: () => void}>} */
export function ModelEditor({ form, close }) {
  const { state, dispatch } = usePage();
  const { marking } = state;
  const { edit, refusal } = useEdits(form);
  const [resets, setResets] = useState(0); // in the boxes' keys, so that a reset refills them

  async function reset() {
    await edit(({ name }) => ({ name }));
    setResets(resets + 1);
  }

  const method = h(
    "select",
    {
      "aria-label": "Method",
      value: String(form.spec.name),
      onChange({ currentTarget }) {
        const name = currentTarget.value;
        edit(({ views_off }) => ({ name, views_off }));
      },
    },
    optionsOf(form.models),
  );
  const settings = form.parameters.map((parameter) => {
    const { name, words, usual } = parameter;
    /** @param {Setting} value */
    const set = (value) =>
      edit((spec) => ({ ...spec, [name]: value === usual ? undefined : value }));
    const key = `${resets} ${form.spec.name} ${name}`;
    return h("label.setting", { key, title: name }, h("span.name", words), control(parameter, set));
  });
  const views = form.views.map((view) => viewSwitch(view, edit));
  const toggleWeak = () => dispatch("set", { marking: { ...marking, weak: !marking.weak } });
  return h(
    "section#model-editor.card",
    {
      onKeyDown(press) {
        if (press.key !== "Escape") return;
        press.preventDefault();
        close();
      },
      // After a choice with the mouse, the next digit is meant as a label.
      onChange({ target }) {
        if (target instanceof HTMLElement && target.matches(":not([type=number]):hover")) {
          target.blur();
        }
      },
    },
    h(
      ".bar",
      h("h2.grow", "Model"),
      h(
        "button",
        { title: "Restore this model’s parameters, and turn every view on", onClick: reset },
        "Reset",
      ),
      h("button.primary", { onClick: close }, "Done"),
    ),
    h(
      ".scroll",
      method,
      form.encoders && h(EncoderSection, { encoders: form.encoders }),
      h("section", settings),
      h("section", h("h3.heading", h("span", "Views"), h("span", "Weight")), views),
    ),
    refusal && h("p.failure", { role: "alert" }, refusal),
    h(
      "label.check",
      h("input", { type: "checkbox", checked: marking.weak, onChange: toggleWeak }),
      "Mark weakly connected samples",
    ),
  );
}

/**
 * Each change starts from the result of the one before.
 * @param {ModelForm} form
 */
function useEdits(form) {
  const { page, dispatch } = usePage();
  const [refusal, setRefusal] = useState("");
  const latest = useRef(Promise.resolve());

  /** @type {Edit} */
  async function send(change) {
    const { state } = page;
    const model = change((state.form ?? form).spec);
    try {
      dispatch("set", { form: await call(state, "model", { model, author: state.author }) });
      setRefusal("");
    } catch (error) {
      setRefusal(`${causeInForm(error, form.parameters)} Nothing was changed.`);
    }
  }

  /** @type {Edit} */
  function edit(change) {
    latest.current = latest.current.then(() => send(change));
    return latest.current;
  }

  return { edit, refusal };
}

/** @type {(view: ModelForm["views"][0], edit: Edit) => React.ReactNode} */
function viewSwitch({ name, on, weight }, edit) {
  /** @param {Spec} spec */
  function toggled(spec) {
    const others = (spec.views_off ?? []).filter((other) => other !== name);
    return { ...spec, views_off: on ? [...others, name] : others };
  }

  const box = h("input", { type: "checkbox", checked: on, onChange: () => edit(toggled) });
  const noWeight = on ? "…" : "off";
  return h(
    ".setting",
    h("label.check", { title: name }, box, h("span.name", name)),
    h(
      "span.weight",
      { style: { "--share": weight ?? 0 } },
      weight === null ? noWeight : percent(weight),
    ),
  );
}

/** @type {(parameter: Parameter, set: (value: Setting) => void) => React.ReactNode} */
function control({ value, usual, options }, set) {
  if (typeof usual === "boolean") {
    return h("input", { type: "checkbox", checked: Boolean(value), onChange: () => set(!value) });
  }
  if (options) {
    const chosen = options.findIndex(([option]) => option === value);
    return h(
      "select",
      {
        value: chosen,
        onChange: ({ currentTarget }) => set(options[Number(currentTarget.value)][0]),
      },
      optionsOf(options.map(([, text], at) => [at, text])),
    );
  }
  // The browser's own change event waits until a number is finished, and React's does not.
  const ref = (/** @type {HTMLInputElement | null} */ input) => {
    if (!input) return;
    input.onchange = () => {
      if (input.validity.badInput) set("not a number");
      else set(input.value ? input.valueAsNumber : usual);
    };
  };
  return h("input", {
    ref,
    type: "number",
    step: "any",
    placeholder: `${usual ?? "automatic"}`,
    defaultValue: value === null ? "" : `${value}`,
  });
}
