// Adding a pretrained model to an open project, and removing it.

import { call, causeOf } from "../effects/requests.js";
import { h, usePage } from "./react.js";

/** @type {View<{use: "usual" | "none"}>} */
function EncoderButton({ use, children }) {
  const { state, dispatch } = usePage();

  async function choose() {
    try {
      await call(state, "encoders", { use });
    } catch (error) {
      dispatch("say", causeOf(error));
    }
  }

  return h("button", { disabled: state.status?.switching?.busy, onClick: choose }, children);
}

const addButton = () => h(EncoderButton, { use: "usual" }, "Use a pretrained model");

/**
 * On the Model card.
 * @type {View<{form: ModelForm}>}
 */
export function EncoderNotes({ form }) {
  const failure = usePage().state.status?.switching?.failure;
  const warning = "No pretrained model, so expect more mistakes. How to get one";
  return [
    form.lacksEncoder && h("a.warning", { key: "lack", href: "#data" }, warning),
    form.lacksEncoder && form.encoders && h(".encoder-offer", { key: "offer" }, addButton()),
    failure &&
      h("p#encoder-failure.failure", { key: "failure" }, `${failure} Nothing was changed.`),
  ];
}

/**
 * In the model's editor.
 * @type {View<{encoders: string[]}>}
 */
export function EncoderSection({ encoders }) {
  const failure = usePage().state.status?.switching?.failure;
  const names = encoders.join(", ");
  return h(
    "section",
    h("h3.heading", "Pretrained model"),
    names
      ? h(
          ".setting",
          h("span.name", { title: names }, names),
          h(EncoderButton, { use: "none" }, "Remove"),
        )
      : addButton(),
    failure && h("p.failure", { role: "alert" }, `${failure} Nothing was changed.`),
  );
}
