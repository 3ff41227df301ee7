// Polls for frames: quickly while something is going on, slowly otherwise. See frames.py.

import { isAuditing, isChoosingSample, unsent } from "../state/selectors.js";
import { openedTag } from "../state/tags.js";
import { reloadAfterWithdrawal } from "./project_changes.js";
import { causeOf, request, until, urlOf } from "./requests.js";

const SLOWEST = 700; // milliseconds between polls

/** @param {Page} page */
export async function runFeed(page) {
  let stamp = "";
  while (!page.signal.aborted) {
    const { state } = page;
    const began = performance.now();
    try {
      const reply = await fetchFrame(state, stamp);
      if (page.state.author !== state.author) continue;
      if (reply.frame.status.withdrawal !== state.facts.withdrawal) return reloadAfterWithdrawal();
      stamp = reply.stamp;
      page.dispatch("frame", reply.frame);
    } catch (error) {
      page.dispatch("set", { offline: causeOf(error) });
    }
    // A server that answers slowly is asked less often.
    const delay = Math.max(pollInterval(page.state), performance.now() - began);
    await until(page, (now) => pollKey(now) !== pollKey(state), Math.min(SLOWEST, delay));
  }
}

/** @type {Select<Record<string, string>>} */
function frameParameters(state) {
  const { client, marking, queueRequest, page } = state;
  const showsMap = !document.hidden && ["label", "graph"].includes(page) && !isAuditing(state);
  return {
    client,
    space: showsMap ? marking.space : "",
    border: `${marking.border}`,
    weak: marking.weak ? "1" : "",
    pair: queueRequest.pair?.join() ?? "",
    tag: `${openedTag(state)?.id ?? ""}`,
  };
}

/**
 * When this changes, the next poll starts at once.
 * @type {Select<string>}
 */
function pollKey(state) {
  const isWaiting = state.mode.kind === "waiting";
  return JSON.stringify([
    frameParameters(state),
    state.author,
    state.acknowledged,
    isWaiting,
    state.form?.spec,
  ]);
}

/**
 * In milliseconds.
 * @type {Select<number>}
 */
function pollInterval(state) {
  const { offline, status, pending } = state;
  if (offline) return SLOWEST;
  if (pending.length > unsent(state).length) return 15; // saved, and the solver is on it
  if (status?.mapper.busy) return 50;
  return status?.solver.busy || isChoosingSample(state) ? 100 : SLOWEST;
}

/**
 * The server leaves out what the page has, going by the stamps.
 * @type {(state: State, known: string) => Promise<{stamp: string, frame: Events["frame"]}>}
 */
async function fetchFrame(state, known) {
  const parameters = { ...frameParameters(state), stamp: known, map: state.points?.stamp ?? "" };
  const response = await request(urlOf(state, "frame", parameters));
  const buffer = await response.arrayBuffer();
  const length = new DataView(buffer).getUint32(0, true);
  const header = new TextDecoder().decode(new Uint8Array(buffer, 4, length));
  const { stamp, status, labels, map } = JSON.parse(header);
  /** @type {Events["frame"]} */
  const frame = { status };
  if (labels) frame.labels = labels;
  if (map) frame.points = pointsOf(buffer.slice(4 + length), map, labels.classes, state.points);
  return { stamp, frame };
}

/**
 * @type {(buffer: ArrayBuffer, map: MapHeader, classes: ServerClass[], earlier: Points | null) =>
 *   Points}
 */
function pointsOf(buffer, { stamp, shown, count, moved, hasTags }, classes, earlier) {
  const at = moved ? 12 * count : 0;
  const colours = {
    stamp,
    shown,
    classes,
    classOf: new Uint16Array(buffer, at, count),
    confidence: new Uint8Array(buffer, at + 2 * count, count),
    marks: new Uint8Array(buffer, at + 3 * count, count),
    tags: hasTags
      ? tagBitsOf(
          buffer,
          at + 4 * count,
          count,
          classes.map(({ id }) => id),
        )
      : undefined,
  };
  if (!moved && earlier) return { ...earlier, ...colours };
  const rows = new Uint32Array(buffer, 0, count);
  const isSame =
    earlier?.rows.length === count && rows.every((row, point) => row === earlier.rows[point]);
  return {
    ...colours,
    rows,
    indexOfRow: isSame
      ? earlier.indexOfRow
      : new Map(Array.from(rows, (row, point) => [row, point])),
    x: new Float32Array(buffer, 4 * count, count),
    y: new Float32Array(buffer, 8 * count, count),
  };
}

/** @type {(buffer: ArrayBuffer, at: number, count: number, ids: number[]) => TagBits} */
export function tagBitsOf(buffer, at, count, ids) {
  const bytes = Math.ceil(ids.length / 8);
  const [has, answered] = [0, 1].map(
    (plane) => new Uint8Array(buffer, at + plane * count * bytes, count * bytes),
  );
  return { ids, bytes, has, answered };
}
