// Polls for frames: quickly while something is going on, slowly otherwise. See frames.py.

import { Refusal, request, urlOf } from "./api.js";
import { author, tab } from "./identity.js";
import { emit, on, state } from "./state.js";

let stamp = "";
let wake = () => {};
let hurried = false;

export async function startFeed() {
  on("saved view", () => {
    hurried = true;
    wake();
  });
  for (;;) {
    hurried = false;
    await poll();
    const busy = state.status?.solver.busy || state.status?.mapper.busy;
    if (hurried) continue;
    await new Promise((done) => {
      wake = done;
      setTimeout(done, busy && !state.offline ? 100 : 700);
    });
  }
}

async function poll() {
  const query = new URLSearchParams({
    client: tab.client,
    author: author(),
    border: state.borderShare,
    map: state.points?.stamp ?? "",
    stamp,
  });
  if (!document.hidden && ["label", "graph"].includes(state.page) && !state.auditing) query.set("space", state.space);
  if (state.pair) query.set("pair", state.pair);
  if (state.marksWeak) query.set("weak", 1);
  let buffer;
  try {
    buffer = await (await request(urlOf(`frame?${query}`))).arrayBuffer();
    state.offline = false;
  } catch (error) {
    state.offline = error instanceof Refusal ? error.message : "The server cannot be reached.";
  }
  if (buffer) take(buffer);
  emit("status");
}

function take(buffer) {
  const length = new DataView(buffer).getUint32(0, true);
  const summary = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, length)));
  const earlier = state.labels;
  const unseenBefore = state.unseen.length;
  state.status = summary;
  stamp = summary.stamp;
  state.labels = summary.labels ?? earlier;
  state.unseen = state.unseen.filter((action) => !(action.revision <= state.labels.revision));
  if (summary.map) state.points = readPoints(buffer, 4 + length, summary.map);
  if (summary.labels || unseenBefore !== state.unseen.length) emit("frame");
  if (earlier?.fit !== state.labels.fit) emit("fit");
  else if (earlier.revision !== state.labels.revision) emit("revision");
}

function readPoints(buffer, offset, { stamp, points: count, moved, shown }) {
  const next = (Type) => new Type(buffer, (offset += Type.BYTES_PER_ELEMENT * count) - Type.BYTES_PER_ELEMENT * count, count);
  const points = { ...state.points, stamp, shown, classList: state.labels.classes };
  if (moved) {
    const rows = next(Uint32Array);
    const same = points.rows?.length === count && rows.every((row, at) => row === points.rows[at]);
    if (!same) points.indexOfRow = new Map(Array.from(rows, (row, at) => [row, at]));
    Object.assign(points, { rows, x: next(Float32Array), y: next(Float32Array) });
  }
  return { ...points, classOf: next(Uint16Array), confidence: next(Uint8Array), marks: next(Uint8Array) };
}
