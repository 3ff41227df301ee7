// An action names the sample and the class that were on screen, or it is refused with a message.

import { counted } from "../words.js";
import { act, remember } from "./history.js";
import { closeScreen, confirmed, correctTile, toggleTile } from "./screenful.js";
import { awayFromColleague, next, nextInAudit, skip } from "./selection.js";
import {
  auditRowsLeft,
  classById,
  classes,
  isChoosingSample,
  KEYS,
  screenOf,
  shownClass,
} from "./selectors.js";
import { say } from "./toast.js";

/**
 * Says why there is nothing to act on, if so.
 * @type {Select<State | undefined>}
 */
function refuseWithoutSelection(state) {
  if (!state.labels || isChoosingSample(state)) {
    return say(state, "No sample is on screen yet, so nothing was done.");
  }
  if (!state.selection.rows.length) return say(state, "Select a sample first.");
}

/**
 * A label also needs its sample to have loaded.
 * @type {Select<State | undefined>}
 */
function refuseUnseen(state) {
  const { rows } = state.selection;
  const refusal = refuseWithoutSelection(state);
  if (refusal) return refusal;
  if (rows.length === 1 && state.shown !== rows[0]) {
    return say(state, "The sample is not on screen yet, so nothing was labeled.");
  }
}

/** @type {(state: State, audit: AuditDraw, action: Action) => State} */
function answerAudit(state, audit, action) {
  const [row] = state.selection.rows;
  const answer = { ...action, audit: audit.id, row, step: { row, done: true } };
  if (auditRowsLeft(state).includes(row)) return nextInAudit(act(state, answer));
  // A colleague was quicker. A label is still saved, but there is nothing left to skip.
  const saved = action.kind === "label" ? act(state, answer) : state;
  return nextInAudit(awayFromColleague(saved, audit));
}

/** @type {(state: State, groups: Group[]) => Action} */
const labelAction = (state, groups) => ({ kind: "label", groups, seen: state.labels?.revision });

/** @type {(state: State, groups: Group[], verb: string, noun?: string) => State} */
function commit(state, groups, verb, noun = "sample") {
  const { mode, selection, insights } = state;
  const action = labelAction(state, groups);
  if (mode.kind === "audit") return answerAudit(state, mode.audit, action);
  const reviewed = mode.kind === "review";
  const second = mode.kind === "secondOpinion" || undefined;
  const moved = next(act(state, { ...action, reviewed, second }));
  if (reviewed && insights) {
    const review = insights.review.filter(({ row }) => row !== selection.rows[0]);
    return { ...moved, insights: { ...insights, review } };
  }
  if (selection.rows.length === 1) return moved;
  const count = groups.flatMap((group) => group.rows).length;
  return say(moved, `${verb} ${counted(count, noun)}. Z undoes it.`);
}

/**
 * With no class, it clears.
 * @type {(state: State, labelClass: Named | null, rows: number[]) => State}
 */
function give(state, labelClass, rows) {
  const group = { class: labelClass?.id ?? null, name: labelClass?.name ?? null, rows };
  return commit(state, [group], labelClass ? "Labeled" : "Cleared");
}

/**
 * It asks before a lasso replaces human labels.
 * @type {(state: State, labelClass: Named | null) => State}
 */
function labelSelection(state, labelClass) {
  const { mode, selection } = state;
  if (mode.kind === "screenful") return correctTile(state, labelClass);
  if (mode.kind === "audit" && !labelClass) {
    return say(state, "There is no label to clear. S skips the sample.");
  }
  const others = selection.rows.filter((row) => {
    const shown = shownClass(state, row);
    return !shown.human || shown.labelClass?.name === labelClass?.name;
  });
  if (selection.rows.length > 1 && others.length < selection.rows.length) {
    return { ...state, dialog: { kind: "overwrite", labelClass, others } };
  }
  return give(state, labelClass, selection.rows);
}

/** @type {(state: State, screen: Screenful) => State} */
function confirmScreen(state, screen) {
  const { groups, leftOut, text } = confirmed(screen);
  if (!groups.length && !leftOut.length) {
    return say(state, "The samples are not on screen yet, so nothing was labeled.");
  }
  const saved = groups.length ? say(act(state, labelAction(state, groups)), text) : state;
  return closeScreen(saved, leftOut);
}

/** @type {Select<State>} */
function acceptSelection(state) {
  const { rows } = state.selection;
  switch (state.mode.kind) {
    case "audit":
      return say(state, "An audit shows no prediction. Choose the class yourself.");
    case "secondOpinion":
      return say(state, "A second opinion shows no prediction. Choose the class yourself.");
    case "review": {
      const entry = state.insights?.review.find(({ row }) => row === rows[0]);
      const doubted = classById(state, entry?.label);
      if (doubted) return give(state, doubted, rows);
    }
  }
  const predicted = rows.filter((row) => rows.length === 1 || !shownClass(state, row).human);
  const byClass = Map.groupBy(predicted, (row) => shownClass(state, row).labelClass);
  const groups = [...byClass].flatMap(([labelClass, rows]) =>
    labelClass ? { class: labelClass.id, name: labelClass.name, rows } : [],
  );
  if (!groups.length) return say(state, "There is no prediction to accept.");
  return commit(state, groups, "Accepted", "prediction");
}

/** @type {Handlers<"key" | "label" | "overwrite" | "pick" | "accept" | "skip">} */
export const answeringHandlers = {
  key(state, place) {
    const refusal = refuseUnseen(state);
    if (refusal) return refusal;
    const labelClass = classes(state).find(({ key }) => key === place);
    if (!labelClass) return say(state, `No class has the key ${KEYS[place]}. Press N to add one.`);
    return labelSelection({ ...state, dialog: null }, labelClass);
  },
  label(state, labelClass) {
    return refuseUnseen(state) ?? labelSelection({ ...state, dialog: null }, labelClass);
  },
  overwrite(state, rows) {
    if (state.dialog?.kind !== "overwrite") return state;
    return give({ ...state, dialog: null }, state.dialog.labelClass, rows);
  },
  pick(state) {
    return refuseWithoutSelection(state) ?? { ...state, dialog: { kind: "pick" } };
  },
  accept(state) {
    const screen = screenOf(state);
    if (screen) return confirmScreen(state, screen);
    return refuseUnseen(state) ?? acceptSelection(state);
  },
  // A sample that will not load can still be skipped.
  skip(state) {
    const { mode } = state;
    const refusal = refuseWithoutSelection(state);
    if (refusal) return refusal;
    if (mode.kind === "screenful") return toggleTile(state);
    if (mode.kind === "audit") return answerAudit(state, mode.audit, { kind: "skip_in_audit" });
    return skip(remember(state, { kind: "skip" }));
  },
};
