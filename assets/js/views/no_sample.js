// What the sample's card says while nothing is selected.

import { isFiltering } from "../state/address.js";
import { followedHunt } from "../state/hunting.js";
import { isCheckingTarget, isChoosingSample, isOwner } from "../state/selectors.js";
import { counted, number } from "../words.js";
import { TargetLine } from "./audit_report.js";
import { huntReportOf } from "./hunt.js";
import { hint } from "./pieces.js";
import { Group, h, usePage } from "./react.js";

/** @type {View} */
export function NoSample() {
  const { state, dispatch } = usePage();
  const { labels, skipped } = state;
  if (isCheckingTarget(state) && state.mode.kind === "waiting" && hasNoChecks(state)) {
    return h(".report", h("p", "These checks are done."), h(TargetLine, { id: "next-step" }));
  }
  const hunt = followedHunt(state);
  if (hunt?.phase === "reached" && state.mode.kind === "waiting" && state.isQueueEmpty) {
    return h(
      Group,
      huntReportOf(hunt),
      h("p", "You can stop.", isOwner(state) && " Export saves your table and the report."),
    );
  }
  const isWhole =
    labels && labels.labeled - labels.partial === labels.samples && !labels.secondOpinions;
  if (isWhole && !isCheckingTarget(state)) {
    const advice = labels.imported
      ? `Nobody has checked ${counted(labels.imported, "imported label")}. An audit tells how right they are.`
      : "Review lists the labels that deserve a second look, and Export saves them.";
    return h(
      ".report",
      h("p", `Every sample is labeled: all ${number(labels.samples)}.`),
      isOwner(state) && h("p", advice),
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

/** @type {Select<boolean>} */
const hasNoChecks = ({ insights }) => Boolean(insights && (insights.step?.draws ?? true));

/** @type {Select<string>} */
function whyNone(state) {
  const { mode, query, queueRequest, skipped } = state;
  if (mode.kind !== "waiting") return "Nothing is selected.";
  if (isFiltering(query)) return "The queue has nothing to ask within this filter.";
  if (followedHunt(state)?.more) {
    return skipped.length
      ? "The target needs an answer on the samples that you skipped."
      : "The samples that the target needs next are open in another tab, or in an audit.";
  }
  if (queueRequest.pair) return "The queue has nothing to ask about these two classes.";
  return "The queue has nothing left to ask.";
}
