// In a project of tags, these take the place of the handlers in answering.js.

import { counted } from "../words.js";
import { isFiltering } from "./address.js";
import {
  answeringHandlers,
  commit,
  labelAction,
  refuseUnseen,
  withClassOfKey,
} from "./answering.js";
import { refuseUnread } from "./glance.js";
import { act, historyHandlers, inPlace } from "./history.js";
import { groupOfTile, markedTile, screenfulHandlers, withTile } from "./screenful.js";
import { SUREST_FIRST, selectionHandlers } from "./selection.js";
import { classes, classNow, isAuditing, isBlind, screenOf } from "./selectors.js";
import { openedTag, tagGroup } from "./tags.js";
import { listedTags, listsSome, tickedTags, toggled } from "./ticks.js";
import { say } from "./toast.js";

const UNKNOWN = "The sample’s tags are not on screen yet, so nothing was done.";

export const AUDIT_FIRST = "A new tag would void the open audit. Finish or end that first.";

/** @type {Select<State | undefined>} */
export const refuseNewTag = (state) =>
  state.facts.tags && state.labels?.audit ? say(state, AUDIT_FIRST) : undefined;

/** @type {(state: State, given: LabelClass[]) => State} */
function answer(state, given) {
  const denied = classes(state).filter((tag) => !given.includes(tag));
  const { rows, ticks } = state.selection;
  const selection = { ...state.selection, ticks: ticks && { ...ticks, isUnsaved: false } };
  return commit({ ...state, selection }, [tagGroup(given, denied, rows)], "Tagged");
}

/**
 * The selection stays, as it may have other tags in common.
 * @type {(state: State, given: Named[], denied: Named[], report: string) => State}
 */
function answerLasso(state, given, denied, report) {
  const { rows } = state.selection;
  const action = { ...labelAction(state, [tagGroup(given, denied, rows)]), lasso: true };
  return say(
    inPlace(act(state, action)),
    `${report} ${counted(rows.length, "sample")}. Z undoes it.`,
  );
}

/** @type {Select<State>} */
function flipTile(state) {
  const tile = markedTile(state);
  if (!tile) return state;
  const flipped = { ...tile, labelClass: tile.predicted, lacks: !tile.lacks, isMended: true };
  const saved = act(state, labelAction(state, [groupOfTile(state, flipped, [tile.row])]));
  return inPlace(withTile(saved, flipped));
}

/** @type {(state: State, named: Named) => State} */
function useTag(state, named) {
  const { mode, selection } = state;
  const known = classNow(state, named);
  if (mode.kind === "screenful") {
    if (known && known === classNow(state, mode.tag)) return flipTile(state);
    return say(state, `This screen is about “${classNow(state, mode.tag)?.name}” alone.`);
  }
  const refusal = !known && refuseNewTag(state);
  if (refusal) return refusal;
  if (selection.rows.length > 1) {
    if (!selection.denies) return answerLasso(state, [named], [], `Gave “${named.name}” to`);
    if (known) return answerLasso(state, [], [known], `Denied “${named.name}” to`);
    return say(state, `There is no tag “${named.name}” to deny.`);
  }
  if (!selection.ticks) return say(state, UNKNOWN);
  if (named.name.includes("|")) return say(state, "A tag’s name cannot hold a bar.");
  const added = known ? state : act(state, { kind: "add_class", name: named.name });
  const tag = classNow(added, named);
  return tag ? toggled(added, selection.ticks, tag) : added;
}

/**
 * With no search or filter, the screens keep to the tag's likeliest members.
 * @type {(state: State, tag: Named) => State}
 */
function startChecking(state, { id, name }) {
  if (id === null) return say(state, `There is no saved tag “${name}” to check.`);
  const query = { ...state.query, where: [{ field: "@class", values: [id] }] };
  const listed = isFiltering(state.query)
    ? state
    : { ...selectionHandlers.filter(state, query, 0), sort: SUREST_FIRST };
  const checking = screenfulHandlers.check(listed, true, 0);
  const { mode } = checking;
  return mode.kind === "screenful" ? { ...checking, mode: { ...mode, tag: { id, name } } } : state;
}

/** @type {Handlers<"act" | "undo" | "key" | "label" | "accept" | "check">} */
export const inPlaceOfClasses = {
  act: (state, action) =>
    (action.kind === "add_class" && refuseNewTag(state)) || act(state, action),
  undo(state, _, at) {
    const { selection } = state;
    if (!selection.ticks?.isUnsaved) return historyHandlers.undo(state, undefined, at);
    return say({ ...state, selection: { ...selection, ticks: undefined } }, "Undid your ticks.");
  },
  // A tick is no answer yet, so a sample that is being viewed in full stays so.
  key: (state, place, at) => withClassOfKey(state, place, at, useTag),
  label(state, tag, at) {
    const closed = { ...state, dialog: null };
    if (tag && state.dialog?.kind === "pickToCheck") return startChecking(closed, tag);
    if (!tag && screenOf(state)) return answeringHandlers.skip(state, undefined, at);
    if (!tag) return answeringHandlers.label(state, null, at);
    return refuseUnseen(state) ?? useTag(closed, tag);
  },
  accept(state, _, at) {
    if (screenOf(state)) return answeringHandlers.accept(state, undefined, at);
    const refusal = refuseUnseen(state);
    if (refusal) return refusal;
    const { rows, ticks } = state.selection;
    if (rows.length > 1) return say(state, "Several samples get one tag at a time, by its key.");
    if (!ticks) return say(state, UNKNOWN);
    const ticked = tickedTags(state);
    if (ticks.isTouched) return answer(state, ticked);
    if (!ticked.length && (isBlind(state) || !classes(state).some((tag) => tag.assigned))) {
      return say(state, "Tick its tags first, or press X if none applies.");
    }
    return refuseUnread(state, at) ?? answer(state, ticked);
  },
  check(state, isOn, at) {
    if (!isOn || isAuditing(state) || screenOf(state))
      return screenfulHandlers.check(state, isOn, at);
    const tag = openedTag(state);
    return tag ? startChecking(state, tag) : { ...state, dialog: { kind: "pickToCheck" } };
  },
};

/** @type {Handlers<"tick" | "none" | "deny">} */
export const taggingHandlers = {
  tick(state, place) {
    const tag = listsSome(state) && listedTags(state)[place];
    return tag ? (refuseUnseen(state) ?? useTag(state, tag)) : state;
  },
  none(state) {
    const refusal = refuseUnseen(state);
    if (refusal) return refusal;
    if (screenOf(state)) return flipTile(state);
    if (!classes(state).length) return say(state, "There is no tag yet. Press N to add one.");
    if (state.selection.rows.length === 1) return answer(state, []);
    return answerLasso(state, [], classes(state), "Denied every tag to");
  },
  deny(state, denies = !state.selection.denies) {
    if (state.selection.rows.length < 2) return state;
    return { ...state, selection: { ...state.selection, denies } };
  },
};
