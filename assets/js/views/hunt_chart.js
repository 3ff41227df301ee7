// A hunt's finds against the samples read.

import { number } from "../words.js";
import { h } from "./react.js";

const MOST_STEPS = 300;

/**
 * The dashed line is what reading at random would have found by then, of the finds so far.
 * @type {View<{hunt: Hunt}>}
 */
export function HuntChart({ hunt }) {
  const { read, unread, read_at_finds: finds } = hunt;
  const [width, height] = [Math.max(10, read), Math.max(3, finds.length)];
  const stride = Math.ceil(finds.length / MOST_STEPS);
  const steps = finds.flatMap((at, place) => (place % stride ? [] : `H${at}V${place + 1}`));
  const found = `M0,0${steps.join("")}V${finds.length}H${read}`;
  const byChance = `M0,0L${read},${(finds.length * read) / Math.max(1, read + unread)}`;
  const chart = React.createElement(
    "svg",
    {
      viewBox: `0 0 ${width} ${height}`,
      preserveAspectRatio: "none",
      role: "img",
      "aria-label": `${finds.length} found in ${read} read, the last after ${finds.at(-1) ?? 0}`,
    },
    React.createElement("path", { className: "area", d: `${found}V0Z` }),
    React.createElement("path", { className: "by-chance", d: byChance }),
    React.createElement("path", { className: "found", d: found }),
  );
  return h(
    "figure#hunt-chart",
    { title: "Finds against the samples read. The dashed line is reading at random." },
    chart,
    h(
      "figcaption.heading",
      h(
        "span",
        finds.length ? `${number(read - finds[finds.length - 1])} since the last find` : "",
      ),
      h("span.by-chance", "at random"),
    ),
  );
}
