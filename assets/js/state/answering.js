// An action names the sample and the class that were on screen, or it is refused with a message.

import { groupBy } from "../grouping.js";
import { counted, number } from "../words.js";
import { refuseUnread } from "./glance.js";
import { act, inPlace, remember } from "./history.js";
import { KEYS } from "./outlook.js";
import { placedClasses, refusePlace } from "./place_keys.js";
import { refuseChangedKey, withKeyUsed } from "./rekeying.js";
import { closeScreen, confirmed, markedTile, withTile } from "./screenful.js";
import { awayFromColleague, next, nextInAudit, skip } from "./selection.js";
import {
  auditRowsLeft,
  classById,
  classes,
  isBlind,
  isCheckingTarget,
  isChoosingSample,
  isOwner,
  nouns,
  pendingLabels,
  screenOf,
  shownClass,
  sortedClass,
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
export function refuseUnseen(state) {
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
export const labelAction = (state, groups) => ({
  kind: "label",
  groups,
  seen: state.labels?.revision,
  ...(sortedClass(state) && { sorts: true }),
});

/** @type {(labelClass: Named | null, rows: number[]) => Group} */
const groupOf = (labelClass, rows) => ({
  class: labelClass?.id ?? null,
  name: labelClass?.name ?? null,
  rows,
});

/** @type {(state: State, groups: Group[], verb: string, noun?: string) => State} */
export function commit(state, groups, verb, noun = "sample") {
  const { mode, selection, insights } = state;
  const action = labelAction(state, groups);
  if (mode.kind === "audit") return answerAudit(state, mode.audit, action);
  const reviewed = mode.kind === "review";
  const second = mode.kind === "secondOpinion" || undefined;
  const lasso = selection.rows.length > 1 || undefined;
  const checks = (lasso && isCheckingTarget(state)) || undefined;
  const moved = next(act(state, { ...action, reviewed, second, lasso, checks }));
  if (reviewed && insights) {
    const review = insights.review.filter(({ row }) => row !== selection.rows[0]);
    return { ...moved, insights: { ...insights, review } };
  }
  if (!lasso) return moved;
  const agreeing = groups.flatMap(({ name, rows }) =>
    rows.filter((row) => hasLabel(state, row, name)),
  ).length;
  const count = groups.flatMap((group) => group.rows).length - agreeing;
  if (!count) return moved; // the server says so, and it alone knows of an undo on its way
  const remark = agreeing ? `; ${number(agreeing)} had that label already` : "";
  return say(moved, `${verb} ${counted(count, noun)}${remark}. Z undoes it.`);
}

/** @type {(state: State, row: number, name?: string | null) => boolean} */
function hasLabel(state, row, name) {
  const { human, labelClass } = shownClass(state, row);
  return human && Boolean(name) && labelClass?.name === name;
}

/** @type {(state: State, row: number) => boolean} */
function hasAnswer(state, row) {
  const { human, partial } = shownClass(state, row);
  return human || Boolean(partial);
}

/**
 * The server would refuse it too, but only after the page has moved on to another sample.
 * @type {(state: State, row: number) => boolean}
 */
function isOfAnother(state, row) {
  const { card, author } = state;
  if (isOwner(state) || card?.row !== row || pendingLabels(state).has(row)) return false;
  return typeof card.author === "string" && card.author !== author;
}

/**
 * With no class, it clears.
 * @type {(state: State, labelClass: Named | null, rows: number[]) => State}
 */
function give(state, labelClass, rows) {
  if (labelClass) return commit(state, [groupOf(labelClass, rows)], "Labeled");
  const labeled = rows.filter((row) => hasAnswer(state, row));
  if (!labeled.length) return say(state, "There is no label to clear.");
  if (isOfAnother(state, labeled[0])) return say(state, "You can clear only your own labels.");
  return commit(state, [groupOf(null, labeled)], "Cleared");
}

/**
 * With no class, it leaves the marked tile out, and clears an earlier mend.
 * @type {(state: State, labelClass: Named | null) => State}
 */
function mendTile(state, labelClass) {
  const tile = markedTile(state);
  if (!tile || !(labelClass || tile.labelClass)) return state;
  // Clearing it would take the sample's older answers too.
  const mayNotClear = state.facts.tags || (sortedClass(state) && !labelClass);
  if (tile.isMended && mayNotClear) return say(state, "That answer is saved. Z undoes it.");
  const recorded =
    labelClass || tile.isMended
      ? act(state, labelAction(state, [groupOf(labelClass, [tile.row])]))
      : remember(state, { kind: "leave_out" });
  const noted = labelClass && { id: labelClass.id, name: labelClass.name };
  return inPlace(withTile(recorded, { ...tile, labelClass: noted, isMended: Boolean(noted) }));
}

/**
 * Leaves the marked tile out, or takes it in again.
 * @type {Select<State>}
 */
function toggleTile(state) {
  const tile = markedTile(state);
  if (!tile || tile.labelClass) return mendTile(state, null);
  const recorded = remember(state, { kind: "take_in" });
  return inPlace(withTile(recorded, { ...tile, labelClass: tile.predicted }));
}

/**
 * It asks before a lasso replaces human labels.
 * @type {(state: State, labelClass: Named | null) => State}
 */
function labelSelection(state, labelClass) {
  const { mode, selection } = state;
  if (mode.kind === "screenful") return mendTile(state, labelClass);
  if (isBlind(state) && !labelClass) {
    return say(state, "You have given no label to clear. S skips the sample.");
  }
  const others = selection.rows.filter(
    (row) => !hasAnswer(state, row) || hasLabel(state, row, labelClass?.name),
  );
  if (selection.rows.length > 1 && others.length < selection.rows.length) {
    return { ...state, dialog: { kind: "overwrite", labelClass, others } };
  }
  return give(state, labelClass, selection.rows);
}

/** @type {(state: State, screen: Screenful, at: number) => State} */
function confirmScreen(state, screen, at) {
  const { groups, leftOut, text } = confirmed(state, screen);
  if (!groups.length && !leftOut.length && !screen.tiles.some(({ isMended }) => isMended)) {
    return say(state, "The samples are not on screen yet, so nothing was labeled.");
  }
  const refusal = refuseUnread(state, at);
  if (refusal) return refusal;
  if (!groups.length) return closeScreen(state, leftOut);
  // The predictions are as old as the screen, so they give way to any label since.
  const saved = act(state, { ...labelAction(state, groups), seen: screen.revision });
  return inPlace(closeScreen(say(saved, text), leftOut));
}

/** @type {(state: State, at: number) => State} */
function acceptSelection(state, at) {
  const { rows } = state.selection;
  switch (state.mode.kind) {
    case "audit":
      return say(state, "An audit shows no prediction. Choose the class yourself.");
    case "secondOpinion":
      return say(state, "A second opinion shows no prediction. Choose the class yourself.");
    case "review": {
      const entry = state.insights?.review.find(({ row }) => row === rows[0]);
      const doubted = classById(state, entry?.label);
      if (doubted) return refuseUnread(state, at) ?? give(state, doubted, rows);
    }
  }
  const predicted = rows.filter((row) => rows.length === 1 || !shownClass(state, row).human);
  const byClass = groupBy(predicted, (row) => shownClass(state, row).labelClass);
  const groups = [...byClass].flatMap(([labelClass, rows]) =>
    labelClass ? groupOf(labelClass, rows) : [],
  );
  if (!groups.length) return say(state, "There is no prediction to accept.");
  return refuseUnread(state, at) ?? commit(state, groups, "Accepted", "prediction");
}

/**
 * @type {(state: State, place: number, at: number,
 *   use: (state: State, labelClass: LabelClass) => State) => State}
 */
export function withClassOfKey(state, place, at, use) {
  const refusal = refuseUnseen(state) ?? refuseChangedKey(state, place, at);
  if (refusal) return refusal;
  const labelClass = classes(state).find(({ key }) => key === place);
  if (labelClass) return use(withKeyUsed(state, place), labelClass);
  const advice = isOwner(state) ? " Press N to add one." : "";
  return say(state, `No ${nouns(state).one} has the key ${KEYS[place]}.${advice}`);
}

/** @type {Handlers<"key" | "place" | "label" | "overwrite" | "pick" | "accept" | "skip">} */
export const answeringHandlers = {
  key(state, place, at) {
    return withClassOfKey(state, place, at, (used, labelClass) =>
      labelSelection({ ...used, dialog: null }, labelClass),
    );
  },
  place(state, place, at) {
    const labelClass = placedClasses(state)[place];
    const refusal = refusePlace(state, place, at) ?? refuseUnseen(state);
    return refusal ?? (labelClass ? labelSelection({ ...state, dialog: null }, labelClass) : state);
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
  accept(state, _, at) {
    const screen = screenOf(state);
    if (screen) return confirmScreen(state, screen, at);
    return refuseUnseen(state) ?? acceptSelection(state, at);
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
