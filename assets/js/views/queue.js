// The tabs under the sample: what comes next, the pairs that are still mixed, and the review list.

import { followedHunt } from "../state/hunting.js";
import { reasonFor } from "../state/reasons.js";
import { selectionOf } from "../state/selection.js";
import { classById, isOwner, nouns, upcoming } from "../state/selectors.js";
import { number } from "../words.js";
import { hint, named, optionsOf, segments } from "./pieces.js";
import { Id, Thumbnail, Tile } from "./previews.js";
import { h, usePage, useState } from "./react.js";
import { Flags } from "./remarks.js";

const SHOWN = 10;
const RECENT = 20; // answers of a hunt
const STRATEGIES = {
  influence: "Doubt and influence",
  margin: "Smallest margin",
  entropy: "Highest entropy",
  random: "Random",
};

/** @type {View} */
export function QueueCard() {
  const { state } = usePage();
  const [tab, setTab] = useState("next");
  const flagged = state.labels?.flagged.length;
  const tabs = {
    next: "Up next",
    ...(!state.facts.tags && { pairs: "Mixed pairs" }),
    ...(isOwner(state) && {
      review: ["Review", h("span#review-count", state.insights?.review.length || "")],
    }),
    ...((flagged || tab === "flags") && { flags: `Flags ${flagged}` }),
  };
  return h(
    "section#queue-card.card.revealing",
    segments(tabs, tab, setTab),
    tab === "next" && h(UpNext),
    tab === "pairs" && h(Pairs, { onChosen: () => setTab("next") }),
    tab === "review" && h(Review),
    tab === "flags" && h(Flags),
  );
}

/** @type {View} */
function UpNext() {
  const { state, dispatch } = usePage();
  const tiles = upcoming(state)
    .slice(0, SHOWN)
    .map((offer) =>
      h(Tile, {
        key: offer.row,
        row: offer.row,
        title: reasonFor(state, offer.row, offer),
        onClick: () => dispatch("select", selectionOf(state, offer)),
      }),
    );
  const { seeking } = state.queueRequest;
  const sought = state.labels?.classes ?? [];
  const recent = state.done
    .filter(
      ({ action, selection }) =>
        action.groups && seeking !== undefined && selection.seeking === seeking,
    )
    .slice(-RECENT);
  const hits = recent
    .flatMap(({ action }) => action.groups?.[0].given ?? action.groups?.[0] ?? [])
    .filter((given) => given.class === seeking).length;
  /** @param {React.FormEvent<HTMLInputElement>} event */
  function onChange({ currentTarget }) {
    const { value } = currentTarget;
    if (value in STRATEGIES) {
      if (isOwner(state) && followedHunt(state)?.recall === null) dispatch("endHunt");
      dispatch("requestQueue", { strategy: value, seeking: undefined });
    } else {
      dispatch("hunt", { sought: Number(value) });
    }
    currentTarget.blur(); // the next digit is meant as a label
  }
  return h(
    "#up-next.pane",
    h(
      "#queue",
      tiles.length
        ? h(".tiles", tiles)
        : hint(state.isQueueEmpty ? "Nothing is waiting." : "Choosing samples…"),
    ),
    h(
      "label#queue-order.bar",
      h("span.hint", "Ask by"),
      h(
        "select",
        { value: seeking ?? state.queueRequest.strategy, onChange },
        optionsOf(Object.entries(STRATEGIES)),
        h(
          "optgroup",
          { label: `Hunt a rare ${nouns(state).one}` },
          optionsOf(sought.map(({ id, name }) => [id ?? "", `Hunt: ${name}`])),
        ),
      ),
      recent.length > 0 &&
        h(
          "b#hit-rate",
          { title: "Finds among your last answers in this hunt" },
          `${hits} of last ${recent.length}`,
        ),
    ),
  );
}

/** @type {View<{onChosen: () => void}>} */
function Pairs({ onChosen }) {
  const { state, dispatch } = usePage();
  const pairs =
    state.insights?.pairs.filter(({ classes }) => classes.every((id) => classById(state, id))) ??
    [];

  /** @param {number[]} pair */
  function choose(pair) {
    dispatch("requestQueue", { pair });
    onChosen();
  }

  const rows = pairs.map(({ classes: pair, close_calls }) => {
    const button = h(
      "button.pair",
      { title: "Keep the queue and the map to this pair" },
      pair.map((id) => named(state, id)),
    );
    return h(
      "tr",
      { key: pair.join(), onClick: () => choose(pair) },
      h("td", button),
      h("td", number(close_calls)),
    );
  });
  return h(
    "#pairs.pane",
    rows.length
      ? h("table", h("tbody", h("tr", h("th", "Still mixed"), h("th", "Close calls")), rows))
      : hint("No two classes are mixed."),
  );
}

/** @type {View} */
function Review() {
  const { state, dispatch } = usePage();
  const { review = [], checking, checkFailure } = state.insights ?? {};
  const emptyNote = checking ? "Checking the labels…" : "No label is in doubt.";
  const entries = review.map(({ row, label, why }) =>
    h(
      "button.doubt",
      {
        key: row,
        title: why,
        "data-row": row,
        "aria-pressed": state.mode.kind === "review" && state.selection.rows[0] === row,
        onClick: () => dispatch("select", { rows: [row], mode: "review" }),
      },
      state.facts.pictures && h(Thumbnail, { row }),
      h(
        "span.words",
        !state.facts.pictures && h("span.snippet", h(Thumbnail, { row })),
        h("span.name", h("b", named(state, label)), " · sample ", h(Id, { row })),
        h("span.hint.name", why),
      ),
    ),
  );
  return h(
    "#review.pane",
    hint(
      checkFailure ? `The model’s check failed (${checkFailure}).` : !review.length && emptyNote,
    ),
    entries,
    Boolean(state.labels?.imported && !state.labels.trustsImported) &&
      hint("Review finds only some of the errors in imported labels. An audit bounds the rest."),
  );
}
