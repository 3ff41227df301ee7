// Why a sample is asked about, as things stand now. A reason that no longer holds is left out.

import { classById, shownClass } from "./selectors.js";

const SURE = 0.95;

/** @type {(state: State, row: number, asked?: Grounds) => string | undefined} */
export function reasonFor(state, row, { why, reason, classes = [] } = {}) {
  const { labelClass, human } = shownClass(state, row);
  const card = state.card?.row === row ? state.card : null;
  if (human) return;
  switch (reason) {
    case "border": {
      if (card?.calibrated && card.shares.some(([, share]) => share > SURE)) return;
      const ids = card ? [card.predicted, card.runner_up] : classes;
      const [one, other] = ids.map((id) => classById(state, id));
      return one && other && one !== other ? `between ${one.name} and ${other.name}` : undefined;
    }
    case "unsure": {
      const tag = classById(state, classes[0]);
      return tag && `unsure of ${tag.name}`;
    }
    case "sought": {
      const sought = classById(state, classes[0]);
      return sought && `may be ${sought.name}`;
    }
    case "unreached":
      return labelClass ? undefined : why;
    case "typical":
      return state.labels?.labeled ? undefined : why;
  }
  return why;
}

/** @type {Select<string | undefined>} */
export function reasonForSelection(state) {
  const { mode, selection, insights } = state;
  const [row] = selection.rows;
  if (mode.kind === "review") return insights?.review.find((doubt) => doubt.row === row)?.why;
  return reasonFor(state, row, selection);
}
