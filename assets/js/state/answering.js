// An action names the sample and the class that were on screen, or it is refused with a message.

import { counted } from "../words.js";
import { next, select } from "./asking.js";
import { confirmed, mend, show } from "./screenful.js";
import { classById, classes, KEYS, verdict, waitingRows } from "./selectors.js";

const MOST_SKIPPED = 500; // of a lasso

/** @type {(state: State, text: string) => State} */
export const say = (state, text) => ({ ...state, toast: { text } });

/** @type {(state: State, deed: Deed) => State} */
function send(state, deed) {
  const seq = state.seq + 1;
  return {
    ...state,
    seq,
    pending: [...state.pending, { ...deed, client: state.client, seq, author: state.author }],
  };
}

/** @type {(state: State, step: Step) => State} */
const remember = (state, step) => ({ ...state, done: [...state.done, step], undone: [] });

/** @type {(state: State, deed: Deed) => State} */
const act = (state, deed) =>
  remember(send(state, deed), { ...deed, seq: state.seq + 1, selection: state.selection });

/**
 * A sample that will not load can still be skipped, with `evenUnseen`.
 * @type {(state: State, evenUnseen?: boolean) => State | undefined}
 */
function refusal(state, evenUnseen) {
  const { rows } = state.selection;
  if (!state.labels || (state.wanting && !state.exhausted)) {
    return say(state, "No sample is on screen yet, so nothing was done.");
  }
  if (!rows.length) return say(state, "Select a sample first.");
  if (!evenUnseen && rows.length === 1 && state.shown !== rows[0]) {
    return say(state, "The sample is not on screen yet, so nothing was labeled.");
  }
}

/** @type {(state: State, deed: Deed) => State} */
function answerAudit(state, deed) {
  const [row] = state.selection.rows;
  return act(state, { ...deed, audit: state.course?.id, row, step: { row, done: true } });
}

/** @type {(state: State, groups: Group[], verb: string, noun?: string) => State} */
function commit(state, groups, verb, noun = "sample") {
  const deed = { kind: "label", groups, seen: state.labels?.revision };
  if (state.course) return answerAudit(state, deed);
  const [{ rows, from }, { insights }] = [state.selection, state];
  const moved = next(
    act(state, { ...deed, reviewed: from === "review", second: state.selection.second }),
  );
  if (from === "review" && insights) {
    return {
      ...moved,
      insights: { ...insights, review: insights.review.filter(({ row }) => row !== rows[0]) },
    };
  }
  return rows.length > 1
    ? say(
        moved,
        `${verb} ${counted(groups.flatMap((group) => group.rows).length, noun)}. Z undoes it.`,
      )
    : moved;
}

/** @type {(state: State, one: Named | null, rows: number[]) => State} */
const give = (state, one, rows) =>
  commit(
    state,
    [{ class: one?.id ?? null, name: one?.name ?? null, rows }],
    one ? "Labeled" : "Cleared",
  );

/**
 * With no class, it clears.
 * @type {(state: State, one: Named | null) => State}
 */
function label(state, one) {
  const { rows } = state.selection;
  if (state.checking) return mend(state, one);
  if (state.course && !one) return say(state, "There is no label to clear. S skips the sample.");
  const others = rows.filter(
    (row) => !verdict(state, row).human || verdict(state, row).one?.name === one?.name,
  );
  return rows.length > 1 && others.length < rows.length
    ? { ...state, dialog: { kind: "overwrite", one, others } }
    : give(state, one, rows);
}

/** @type {(state: State, screen: Screenful) => State} */
function confirm(state, screen) {
  const { groups, aside, text } = confirmed(screen);
  if (!groups.length && !aside.length) {
    return say(state, "The samples are not on screen yet, so nothing was labeled.");
  }
  const deed = { kind: "label", groups, seen: state.labels?.revision };
  const saved = groups.length
    ? say(
        remember(send(state, deed), {
          ...deed,
          seq: state.seq + 1,
          selection: state.selection,
          screen,
        }),
        text,
      )
    : state;
  return {
    ...saved,
    checking: { screen: null, aside: [...(state.checking?.aside ?? []), ...aside] },
  };
}

/**
 * Leaves the marked tile out, or takes it in again.
 * @type {(state: State, screen: Screenful) => State}
 */
function setAside(state, { tiles }) {
  const tile = tiles.find(({ row }) => row === state.selection.rows[0]);
  return mend(
    state,
    tile?.one ? null : (classes(state).find(({ name }) => name === tile?.predicted) ?? null),
  );
}

/** @type {Select<State>} */
function accept(state) {
  const { rows, from } = state.selection;
  if (state.course) return say(state, "An audit shows no prediction. Choose the class yourself.");
  if (state.selection.second) {
    return say(state, "A second opinion shows no prediction. Choose the class yourself.");
  }
  const doubted =
    from === "review" &&
    classById(state, state.insights?.review.find(({ row }) => row === rows[0])?.label);
  if (doubted) return give(state, doubted, rows);
  const open = rows.filter((row) => rows.length === 1 || !verdict(state, row).human);
  const groups = [...Map.groupBy(open, (row) => verdict(state, row).one)].flatMap(([one, rows]) =>
    one ? { class: one.id, name: one.name, rows } : [],
  );
  return groups.length
    ? commit(state, groups, "Accepted", "prediction")
    : say(state, "There is no prediction to accept.");
}

/**
 * Skips are not saved, so only this tab can undo one.
 * @type {(state: State, selection: Selected) => State}
 */
const skip = (state, { rows, from }) =>
  next(
    from === "review"
      ? state
      : { ...state, skipped: [...state.skipped, ...rows.slice(0, MOST_SKIPPED)] },
  );

/**
 * Shows an undone step's samples again at once. The server says what it took back.
 * @type {(state: State, kind: "undo" | "redo") => State}
 */
function turn(state, kind) {
  const [from, to] =
    kind === "undo"
      ? /** @type {const} */ (["done", "undone"])
      : /** @type {const} */ (["undone", "done"]);
  const step = state[from].at(-1);
  if (!step) return send(state, { kind });
  const { selection } = step;
  const turned = { ...state, [from]: state[from].slice(0, -1), [to]: [...state[to], step] };
  if (step.kind === "skip") {
    const said = say(
      turned,
      `${kind === "undo" ? "Undid" : "Redid"} skipping ${counted(selection.rows.length, "sample")}.`,
    );
    if (state.course) return said;
    const rows = new Set(selection.rows);
    const back = select(
      { ...said, checking: null, skipped: state.skipped.filter((row) => !rows.has(row)) },
      selection,
    );
    return kind === "undo" ? back : skip(back, selection);
  }
  const sent = send(turned, {
    kind,
    turns: step.seq,
    step: step.step && { row: step.step.row, done: kind === "redo" },
  });
  if (state.course || step.step || !step.groups) return sent; // an audit asks again, and blind
  if (step.screen) {
    return kind === "undo"
      ? show(sent, step.screen)
      : { ...sent, checking: sent.checking && { ...sent.checking, screen: null } };
  }
  return kind === "undo" ? select({ ...sent, checking: null }, selection) : next(sent);
}

/**
 * @type {Handlers<"key" | "label" | "overwrite" | "pick" | "accept" | "skip" | "act" | "shareTwice"
 *   | "aim" | "undo" | "redo">}
 */
export const answering = {
  key(state, place) {
    const one = classes(state).find(({ key }) => key === place);
    return (
      refusal(state) ??
      (one
        ? label({ ...state, dialog: null }, one)
        : say(state, `No class has the key ${KEYS[place]}. Press N to add one.`))
    );
  },
  label: (state, one) => refusal(state) ?? label({ ...state, dialog: null }, one),
  overwrite: (state, rows) =>
    state.dialog?.kind === "overwrite"
      ? give({ ...state, dialog: null }, state.dialog.one, rows)
      : state,
  pick: (state) => refusal(state, true) ?? { ...state, dialog: { kind: "pick" } },
  accept: (state) =>
    state.checking?.screen
      ? confirm(state, state.checking.screen)
      : (refusal(state) ?? accept(state)),
  skip: (state) =>
    state.checking?.screen
      ? setAside(state, state.checking.screen)
      : (refusal(state, true) ??
        (state.course
          ? answerAudit(state, { kind: "skip_in_audit" })
          : skip(remember(state, { kind: "skip", selection: state.selection }), state.selection))),
  act,
  aim: (state, target) => send(state, { kind: "aim", target }),
  shareTwice: (state, percent) => send(state, { kind: "share_twice", percent }),
  undo(state) {
    const isAtStart =
      waitingRows(state).length === state.course?.rows.length &&
      state.done.at(-1)?.kind !== "add_class";
    return isAtStart ? say(state, "There is nothing to undo in this audit.") : turn(state, "undo");
  },
  redo: (state) => turn(state, "redo"),
};
