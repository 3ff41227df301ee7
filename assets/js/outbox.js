// Actions wait here, numbered and stored, until the server says that they are on its disk.

import { Refusal, call, oneAtATime } from "./api.js";
import { pause } from "./dom.js";
import { author, tab, tryStorage } from "./identity.js";
import { emit, state } from "./state.js";

const MOST_AT_ONCE = 100;
const LEFT_AFTER = 1000; // milliseconds
const waiting = [];
const prefix = () => `jgcviz:outbox:${state.facts.uid}:`;
const keyOf = (action) => `${prefix()}${action.client}:${action.seq}`;

export const unsent = () => waiting.length;

export function send(details) {
  tab.seq += 1;
  const action = { ...details, client: tab.client, seq: tab.seq, author: author() };
  tryStorage(() => localStorage.setItem(keyOf(action), JSON.stringify(action)));
  hold([action]);
  return action;
}

function storedByOthers() {
  const own = new Set(waiting.map(keyOf));
  const keys = tryStorage(() => Object.keys(localStorage).filter((key) => key.startsWith(prefix()) && !own.has(key))) ?? [];
  const stored = keys.map((key) => tryStorage(() => JSON.parse(localStorage.getItem(key))));
  return stored.filter(Boolean).sort((one, other) => one.seq - other.seq);
}

/** Also takes on what other tabs leave behind. The server ignores whatever it has already. */
export function startOutbox() {
  hold(storedByOthers());
  let before = new Set();
  setInterval(() => {
    const stored = storedByOthers();
    if (stored.some((action) => before.has(keyOf(action)))) hold(stored);
    before = new Set(stored.map(keyOf));
  }, LEFT_AFTER);
  addEventListener("beforeunload", (event) => {
    const isStored = (action) => tryStorage(() => localStorage.getItem(keyOf(action)));
    if (!waiting.every(isStored)) event.preventDefault();
  });
}

export async function delivered() {
  while (waiting.length && !state.unsaved) await pause(20);
  return !waiting.length;
}

function hold(actions) {
  waiting.push(...actions);
  state.unseen.push(...actions);
  deliver();
  emit("outbox");
}

const deliver = oneAtATime(async () => {
  for (let delay = 250; waiting.length; ) {
    try {
      const reply = await call("actions", { actions: waiting.slice(0, MOST_AT_ONCE) });
      reply.results.forEach(acknowledge);
      state.unsaved = reply.error ?? null;
    } catch (error) {
      state.unsaved = error instanceof Refusal ? error.message : "The server cannot be reached.";
    }
    emit("saved");
    if (state.unsaved) await pause((delay = Math.min(2 * delay, 2000)));
  }
});

function acknowledge(result) {
  const action = waiting.shift();
  tryStorage(() => localStorage.removeItem(keyOf(action)));
  action.revision = result.revision;
  emit("acknowledged", { action, result });
}
