// Requests to the routes of the open project.

import { state } from "./state.js";

export const urlOf = (path) => `/api/${state.facts.uid}/${path}`;

export class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** Throws a Refusal if the server answers with an error, and something else if it is away. */
export async function request(url, body, timeout = 30000) {
  const options = { cache: "no-store", signal: AbortSignal.timeout(timeout) };
  if (body !== undefined) {
    const headers = { "Content-Type": "application/json" };
    Object.assign(options, { method: "POST", headers, body: JSON.stringify(body) });
  }
  const response = await fetch(url, options);
  if (response.ok) return response;
  const reply = await response.json().catch(() => ({}));
  throw new Refusal(reply.error ?? `The server answered ${response.status}.`, response.status);
}

export const call = async (path, body) => (await request(urlOf(path), body)).json();

/** A function that runs `job`, and once more afterwards if it was called meanwhile. */
export function oneAtATime(job) {
  let running = false;
  let again = false;
  return async () => {
    again = true;
    if (running) return;
    running = true;
    try {
      while (again) {
        again = false;
        await job();
      }
    } finally {
      running = false;
    }
  };
}
