// What the sample's card says while nothing is selected.

import { isFiltering } from "../state/address.js";
import { isChoosingSample } from "../state/selectors.js";
import { counted, number } from "../words.js";
import { hint } from "./pieces.js";
import { Group, h, usePage } from "./react.js";

/** @type {View} */
export function NoSample() {
  const { state, dispatch } = usePage();
  const { labels, skipped } = state;
  if (labels && labels.labeled === labels.samples && !labels.secondOpinions) {
    return h(
      ".report",
      h("p", `Every sample is labeled: all ${number(labels.samples)}.`),
      h("p", "Review lists the labels that deserve a second look, and Export saves them."),
    );
  }
  if (isChoosingSample(state)) {
    return hint(state.offline ? "The next suggestion waits for the server." : "Choosing a sample…");
  }
  return h(
    Group,
    hint(`${whyNone(state)} Click a sample in the list or on the map.`),
    skipped.length > 0 &&
      h(
        "button",
        { onClick: () => dispatch("restoreSkipped") },
        `Ask about ${counted(skipped.length, "skipped sample")} again`,
      ),
  );
}

/** @type {Select<string>} */
function whyNone({ mode, query, queueRequest }) {
  if (mode.kind !== "waiting") return "Nothing is selected.";
  if (isFiltering(query)) return "The queue has nothing to ask within this filter.";
  if (queueRequest.pair) return "The queue has nothing to ask about these two classes.";
  return "The queue has nothing left to ask.";
}
