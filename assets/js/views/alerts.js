// The bars under the header: what has failed, and long work in the background.

import { unsent } from "../state/selectors.js";
import { counted, number } from "../words.js";
import { Asking } from "./llm.js";
import { progressOf } from "./pieces.js";
import { Group, h, usePage } from "./react.js";

/** @type {View} */
export function Alerts() {
  const { state } = usePage();
  const waiting = unsent(state).length;
  const { solver, mapper, encoder, switching, asking } = state.status ?? {};
  const retry = `This browser keeps ${waiting === 1 ? "it" : "them"} and tries again.`;
  const alerts = [
    state.unsaved
      ? `${state.unsaved} ${counted(waiting, "action")} not saved yet. ${retry}`
      : state.offline,
    solver?.failure && `The model failed (${solver.failure}). You can still label and export.`,
    mapper?.failure && `The map failed (${mapper.failure}). You can still label and export.`,
    encoder?.failure &&
      (encoder.awaitsModel
        ? `The pretrained model could not join (${encoder.failure}). You can still label and ` +
          "export. To audit without it, start jgcviz again with --encoder none."
        : `${counted(encoder.waiting, "sample")} could not be encoded (${encoder.failure}). ` +
          "You can label the others."),
  ];
  const { samples } = state.facts;
  const ready = `${number(samples - (encoder?.waiting ?? 0))} of ${number(samples)} samples`;
  return h(
    Group,
    h(
      "#alerts",
      { role: "alert" },
      alerts.map((text) => text && h("p", text)),
    ),
    encoder?.busy &&
      h(
        "#encoding",
        encoder.awaitsModel && h("b", "A pretrained model is on its way."),
        encoder.waiting > 0 && h("b", `${ready} are ready.`),
        h(
          "span.grow",
          encoder.awaitsModel
            ? "Label on: your labels count, and the predictions improve once it has joined."
            : "Label on: the others get their predictions as they join.",
        ),
        progressOf(encoder),
      ),
    asking && h(Asking, asking),
    switching?.busy &&
      h(
        "#encoding",
        h("b", "The pretrained model is being changed."),
        h("span.grow", "Label on: your labels stay."),
        progressOf(switching),
      ),
  );
}
