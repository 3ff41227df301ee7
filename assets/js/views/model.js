// The Model card, and its editor, which leaves the map in view.

import { call, causeOf } from "../effects/requests.js";
import { counted, percent } from "../words.js";
import { optionsOf } from "./pieces.js";
import { h, usePage, useRef, useState } from "./react.js";

/** @type {View} */
export function ModelCard() {
  const { form } = usePage().state;
  const [isOpen, setOpen] = useState(false);
  const change = h(
    "button.link",
    { title: "Choose or tune the model", "aria-expanded": isOpen, onClick: () => setOpen(!isOpen) },
    "Change",
  );
  return h(
    "section.card.model.telling",
    h(".heading", h("h2", "Model"), change),
    h("#model-summary", form && summaryOf(form)),
    form && isOpen && h(Editor, { form, close: () => setOpen(false) }),
  );
}

/** @param {ModelForm} form */
function summaryOf({ spec, models, parameters, views, account, warnings, lacksEncoder }) {
  const [used, changed] = [
    views.filter((view) => view.on).length,
    parameters.filter(({ value, usual }) => value !== usual).length,
  ];
  return [
    h("p.name", new Map(models).get(spec.name)),
    h(
      "p.hint.name",
      used < views.length ? `${used} of ${views.length} views` : counted(used, "view"),
      changed > 0 && ` · ${counted(changed, "setting")} changed`,
    ),
    warnings.map((warning) => h("p.warning.name", { role: "status" }, warning)),
    account.map(([heading, phrase]) =>
      h("p.account", { title: phrase }, h("b", heading), ` ${phrase}`),
    ),
    lacksEncoder &&
      h(
        "a.warning",
        { href: "#data" },
        "No pretrained model, so expect more mistakes. How to get one",
      ),
  ];
}

/** @type {View<{form: ModelForm, close: () => void}>} */
function Editor({ form, close }) {
  const { page, state, dispatch } = usePage();
  const [[refusal, setRefusal], [resets, setResets], edits] = [
    useState(""),
    useState(0),
    useRef(Promise.resolve()),
  ];

  /**
   * Each change starts from the result of the one before.
   * @param {(spec: Spec) => Spec} change
   */
  function edit(change) {
    edits.current = edits.current.then(async () => {
      try {
        dispatch("set", {
          form: await call(state, "model", {
            model: change((page.state.form ?? form).spec),
            author: state.author,
          }),
        });
        setRefusal("");
      } catch (error) {
        setRefusal(
          `${causeOf(error).replace(/^\w+/, (first) => form.parameters.find(({ name }) => name === first)?.words ?? first)} Nothing was changed.`,
        );
      }
    });
  }

  const settings = form.parameters.map((parameter) => {
    const set = (/** @type {Setting} */ value) =>
      edit((spec) => ({
        ...spec,
        [parameter.name]: value === parameter.usual ? undefined : value,
      }));
    return h(
      "label.setting",
      { key: `${resets} ${form.spec.name} ${parameter.name}`, title: parameter.name },
      h("span.name", parameter.words),
      control(parameter, set),
    );
  });
  const views = form.views.map(({ name, on, weight }) => {
    const onChange = () =>
      edit((spec) => ({
        ...spec,
        views_off: [
          ...(spec.views_off ?? []).filter((other) => other !== name),
          ...(on ? [name] : []),
        ],
      }));
    const share = h(
      "span.weight",
      { style: { "--share": weight ?? 0 } },
      weight === null ? (on ? "…" : "off") : percent(weight),
    );
    return h(
      ".setting",
      h(
        "label.check",
        { title: name },
        h("input", { type: "checkbox", checked: on, onChange }),
        h("span.name", name),
      ),
      share,
    );
  });
  const reset = () => [
    edit(({ name }) => ({ name })),
    edits.current.then(() => setResets(resets + 1)),
  ];
  const { marking } = state;
  return h(
    "section#model-editor.card",
    {
      onKeyDown: (press) => press.key === "Escape" && [press.preventDefault(), close()],
      onChange: ({ target }) =>
        target instanceof HTMLElement &&
        target.matches(":not([type=number]):hover") &&
        target.blur(), // the next digit is meant as a label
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
      h(
        "select",
        {
          "aria-label": "Method",
          value: form.spec.name,
          onChange: ({ currentTarget: { value: name } }) =>
            edit(({ views_off }) => ({ name, views_off })),
        },
        optionsOf(form.models),
      ),
      h("section", settings),
      h("section", h("h3.heading", h("span", "Views"), h("span", "Weight")), views),
    ),
    refusal && h("p.failure", { role: "alert" }, refusal),
    h(
      "label.check",
      h("input", {
        type: "checkbox",
        checked: marking.weak,
        onChange: () => dispatch("set", { marking: { ...marking, weak: !marking.weak } }),
      }),
      "Mark weakly connected samples",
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
    if (input) {
      input.onchange = () =>
        set(input.validity.badInput ? "not a number" : input.value ? input.valueAsNumber : usual);
    }
  };
  return h("input", {
    ref,
    type: "number",
    step: "any",
    placeholder: `${usual ?? "automatic"}`,
    defaultValue: value === null ? "" : `${value}`,
  });
}
