// Adding a pretrained model to an open project, and removing it.

import { call, causeOf } from "../effects/requests.js";
import { Group, h, usePage } from "./react.js";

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

  const { switching, encoder } = state.status ?? {};
  return h("button", { disabled: switching?.busy || encoder?.busy, onClick: choose }, children);
}

const addButton = () => h(EncoderButton, { use: "usual" }, "Use a pretrained model");

/** @param {HTMLElement | null} element */
const reveal = (element) => element?.scrollIntoView({ block: "nearest" });

/** @type {View} */
function EncoderFailure() {
  const failure = usePage().state.status?.switching?.failure;
  const text = `${failure} Nothing was changed.`;
  return failure && h("p.failure.encoder-note", { role: "alert", ref: reveal }, text);
}

/**
 * On the Model card.
 * @type {View<{form: ModelForm}>}
 */
export function EncoderNotes({ form }) {
  const warning = "No pretrained model, so expect more mistakes. How to get one";
  return h(
    Group,
    form.lacksEncoder && h("a.warning", { href: "#data" }, warning),
    form.lacksEncoder && form.encoders && h(".encoder-note", addButton()),
    h(EncoderFailure),
  );
}

/**
 * In the model's editor.
 * @type {View<{encoders: string[]}>}
 */
export function EncoderSection({ encoders }) {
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
    h(EncoderFailure),
  );
}
