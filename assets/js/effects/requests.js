// Asking the server, and waiting.

export class Refusal extends Error {}

/** @type {(milliseconds: number) => Promise<void>} */
export const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));

/** @type {(error: unknown) => string} */
export const causeOf = (error) =>
  error instanceof Refusal ? error.message : "The server cannot be reached.";

/** @type {(state: State, path: string) => string} */
export const urlOf = ({ facts }, path) => `/api/${facts.uid}/${path}`;

/**
 * A POST if there is a body.
 * @type {(url: string, body?: object, timeout?: number) => Promise<Response>}
 */
export async function request(url, body, timeout = 30000) {
  const sent = body && {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  const response = await fetch(url, {
    cache: "no-store",
    signal: AbortSignal.timeout(timeout),
    ...sent,
  });
  if (response.ok) return response;
  throw new Refusal(
    (await response.json().catch(() => ({}))).error ?? `The server answered ${response.status}.`,
  );
}

/**
 * @param {State} state
 * @param {string} path
 * @param {object} [body]
 */
export const call = async (state, path, body) => (await request(urlOf(state, path), body)).json();

/**
 * @param {string} path
 * @param {object} [body]
 */
export const askLibrary = async (path, body) =>
  (await request(`/data/${path}`, body, 600000)).json();

/**
 * Resolves once the store's state passes the test, or the time is up.
 * @type {<Value>(
 *   store: {state: Value, subscribe: Store["subscribe"]},
 *   test: (state: Value) => unknown,
 *   timeout?: number,
 * ) => Promise<void>}
 */
export const until = (store, test, timeout) =>
  new Promise((done) => {
    const finish = () => done(stop());
    const stop = store.subscribe(() => test(store.state) && finish());
    if (test(store.state)) finish();
    else if (timeout) setTimeout(finish, timeout);
  });
