// Hunting one class. The project keeps the hunt, and each tab's queue may follow it.

import { send } from "./history.js";
import { requestQueue } from "./selection.js";
import { isOwner } from "./selectors.js";

/**
 * The project's hunt, if this tab's queue follows it.
 * @type {Select<Hunt | undefined>}
 */
export function followedHunt({ insights, queueRequest }) {
  const hunt = insights?.hunt;
  return hunt && hunt.class_id === queueRequest.seeking ? hunt : undefined;
}

/**
 * The queue turns to a recall target, whoever has set it and when. The open sample stays.
 * @type {(before: State, state: State) => State}
 */
export function followTarget(before, state) {
  const { queueRequest, status } = state;
  const was = before.status?.hunted ?? undefined;
  const seeking = status?.hunted ?? undefined;
  if (seeking === was || seeking === queueRequest.seeking) return state;
  if (seeking === undefined && queueRequest.seeking !== was) return state;
  return { ...state, queueRequest: { ...queueRequest, seeking, pair: null }, offers: [] };
}

/** @type {Handlers<"hunt" | "endHunt">} */
export const huntingHandlers = {
  hunt(state, hunt) {
    // A look for another class must not end a recall target, which others may be working on.
    const isAside = !isOwner(state) || (!hunt.recall && typeof state.status?.hunted === "number");
    const sent = isAside ? state : send(state, { kind: "hunt", ...hunt });
    return requestQueue(sent, { seeking: hunt.sought, pair: null });
  },
  endHunt: (state) => requestQueue(send(state, { kind: "end_hunt" }), { seeking: undefined }),
};
