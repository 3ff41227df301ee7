// Bars for how many predictions each recent label changed.

import { byId, counted, element, number, refill } from "./dom.js";
import { on, state } from "./state.js";

export function startChurnChart() {
  on("insights", draw);
  draw();
}

function draw() {
  const { steps = [], mostSteps = 1 } = state.insights ?? {};
  const top = Math.max(1, ...steps.map(({ changed }) => changed));
  const bar = ({ labels, changed }) => element("i", { title: `${counted(labels, "label")} changed ${counted(changed, "prediction")}`, style: { "--share": changed / top } });
  const ariaLabel = `Predictions changed by recent labels: ${steps.map(({ changed }) => changed).join(", ") || "none yet"}`;
  refill(byId("churn"), steps, () => [
    element(".heading.hint", {}, element("span", {}, "Predictions changed"), steps.length > 0 && element("span", {}, `last: ${number(steps.at(-1).changed)}`)),
    element(".bars", { role: "img", ariaLabel, style: { "--count": mostSteps } }, steps.length ? steps.map(bar) : element("span.hint", {}, "A bar for each label you give")),
  ]);
}
