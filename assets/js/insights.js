// Fetches what is said about the labels as a whole, in the pauses between keys. See trust.py.

import { call, oneAtATime } from "./api.js";
import { emit, on, state } from "./state.js";

const QUIET = 300; // milliseconds
let timer = 0;

export function startInsights() {
  on("fit revision outbox auditing", later);
}

function later() {
  clearTimeout(timer);
  if (!state.auditing) timer = setTimeout(load, QUIET);
}

const load = oneAtATime(async () => {
  const reply = await call("insights").catch(() => null);
  if (!reply) return;
  state.insights = reply;
  emit("insights");
  emit("quiet");
  if (reply.checking) later();
});
