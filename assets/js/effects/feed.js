// Polls for frames: quickly while something is going on, slowly otherwise. See frames.py.

import { unsent } from "../state/selectors.js";
import { causeOf, request, until, urlOf } from "./requests.js";

/** @type {Select<Record<string, string>>} */
function wishOf({ client, author, marking, asking, page, course }) {
  const space =
    !document.hidden && ["label", "graph"].includes(page) && !course ? marking.space : "";
  return {
    client,
    author,
    space,
    border: `${marking.border}`,
    weak: marking.weak ? "1" : "",
    pair: asking.pair?.join() ?? "",
  };
}

/**
 * Milliseconds until the next poll.
 * @type {Select<number>}
 */
function restOf(state) {
  const { offline, status, pending, wanting, exhausted } = state;
  if (offline) return 700;
  if (pending.length > unsent(state).length) return 15; // saved, and the solver is on it
  if (status?.mapper.busy) return 50;
  return status?.solver.busy || (wanting && !exhausted) ? 100 : 700;
}

/** @param {Page} page */
export async function runFeed(page) {
  const cause = (/** @type {State} */ state) =>
    JSON.stringify([wishOf(state), state.acknowledged, state.wanting, state.form?.spec]);
  for (let stamp = ""; !page.signal.aborted; ) {
    const [{ state }, began] = [page, performance.now()];
    try {
      const query = new URLSearchParams({
        ...wishOf(state),
        stamp,
        map: state.points?.stamp ?? "",
      });
      const buffer = await (await request(urlOf(state, `frame?${query}`))).arrayBuffer();
      const length = new DataView(buffer).getUint32(0, true);
      const { status, labels, map, ...summary } = JSON.parse(
        new TextDecoder().decode(new Uint8Array(buffer, 4, length)),
      );
      stamp = summary.stamp;
      page.dispatch("frame", {
        status,
        ...(labels && { labels }),
        ...(map && {
          points: {
            ...pointsOf(buffer.slice(4 + length), map, state.points),
            classes: labels.classes,
          },
        }),
      });
    } catch (error) {
      page.dispatch("set", { offline: causeOf(error) });
    }
    // A server that answers slowly is asked less often.
    await until(
      page,
      (now) => cause(now) !== cause(state),
      Math.min(700, Math.max(restOf(page.state), performance.now() - began)),
    );
  }
}

/**
 * @param {ArrayBuffer} buffer
 * @param {{stamp: string, shown: string, count: number, moved: boolean}} map
 * @param {Points | null} earlier
 */
function pointsOf(buffer, { stamp, shown, count, moved }, earlier) {
  const at = moved ? 12 * count : 0;
  const colours = {
    stamp,
    shown,
    classOf: new Uint16Array(buffer, at, count),
    confidence: new Uint8Array(buffer, at + 2 * count, count),
    marks: new Uint8Array(buffer, at + 3 * count, count),
  };
  if (!moved) return { ...earlier, ...colours };
  const rows = new Uint32Array(buffer, 0, count);
  const isSame =
    earlier?.rows.length === count && rows.every((row, point) => row === earlier.rows[point]);
  const indexOfRow = isSame
    ? earlier.indexOfRow
    : new Map(Array.from(rows, (row, point) => [row, point]));
  return {
    ...colours,
    rows,
    indexOfRow,
    x: new Float32Array(buffer, 4 * count, count),
    y: new Float32Array(buffer, 8 * count, count),
  };
}
