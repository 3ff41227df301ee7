// Under the map: the heatmaps or the list.

import { nouns, predictedCount } from "../state/selectors.js";
import { counted } from "../words.js";
import { HeatmapsCard } from "./heatmaps.js";
import { SampleList } from "./list.js";
import { hint, segments } from "./pieces.js";
import { h, usePage, useState } from "./react.js";

/** @type {View} */
export function LowerCard() {
  const { state, dispatch } = usePage();
  const { lower, facts, found, sort } = state;
  const [size, setSize] = useState(110);
  const tabs = {
    ...(facts.pictures && { gallery: "Gallery" }),
    table: "List",
    heatmaps: "Heatmaps",
  };
  const canCheck = Boolean(found?.rows.length) && predictedCount(state) > 0;
  const slider = h("input", {
    type: "range",
    min: 60,
    max: 320,
    value: size,
    "aria-label": "Size of the pictures",
    onChange: ({ currentTarget }) => setSize(currentTarget.valueAsNumber),
  });
  const isRising = sort === "+@probability";
  return h(
    "section#lower.card",
    h(
      ".bar",
      segments(tabs, lower, (lower) => dispatch("set", { lower })),
      lower === "gallery" && [
        slider,
        h(
          "button.link",
          { onClick: () => dispatch("sort", isRising ? null : "+@probability") },
          isRising ? "In the usual order" : "Least sure first",
        ),
      ],
      h("span.grow"),
      lower !== "heatmaps" &&
        h(
          "button",
          {
            disabled: !canCheck,
            title: "Confirm or correct these predictions, many at once (C)",
            onClick: () => dispatch("check", true),
          },
          "Check by the screenful",
        ),
    ),
    lower !== "heatmaps" && hiddenNote(state.labels?.secondOpinions),
    lower !== "heatmaps" &&
      state.labels?.placing &&
      hint(
        `The samples outside the graph get their ${nouns(state).many} once they have been placed.`,
      ),
    lower === "heatmaps"
      ? h(HeatmapsCard)
      : h(SampleList, { key: lower, size: lower === "gallery" ? size : undefined }),
  );
}

function hiddenNote(count = 0) {
  if (!count) return;
  const subject = counted(count, "sample is", "samples are");
  return h("p#hidden-note.hint", `${subject} hidden until you have given your own opinion.`);
}
