// Asking the server, and waiting. Every address is relative, so the page works under any prefix.

/** An error reply. Its text is for people: code reacts only to `code` and `subject`. */
export class Refusal extends Error {
  /**
   * @param {string} message
   * @param {Partial<ErrorReply>} [reply]
   */
  constructor(message, { code, subject } = {}) {
    super(message);
    this.code = code ?? null;
    this.subject = subject ?? null;
  }
}

/** @type {(milliseconds: number) => Promise<void>} */
export const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));

/** @type {(error: unknown) => string} */
export const causeOf = (error) =>
  error instanceof Refusal ? error.message : "The server cannot be reached.";

/**
 * The server decides from the author what a reply may show.
 * @type {(state: State, path: string, parameters?: Record<string, string>) => string}
 */
export function urlOf({ facts, author }, path, parameters) {
  return `api/${facts.uid}/${path}?${new URLSearchParams({ ...parameters, author })}`;
}

/**
 * The same for everybody, so that it stays cached until a row can mean another sample.
 * @type {(state: State, row: number, isLarge?: boolean) => string}
 */
export function pictureUrl({ facts }, row, isLarge = false) {
  const asked = [isLarge && "large", facts.withdrawal && `since=${facts.withdrawal}`];
  const query = asked.filter(Boolean).join("&");
  return `api/${facts.uid}/pictures/${row}${query && `?${query}`}`;
}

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
  const reply = await response.json().catch(() => ({}));
  throw new Refusal(reply.error ?? `The server answered ${response.status}.`, reply);
}

/**
 * Asks the open project.
 * @type {(state: State, path: string, body?: object) => Promise<any>}
 */
export async function call(state, path, body) {
  const response = await request(urlOf(state, path), body);
  return response.json();
}

/** @type {(state: State, path: string, parameters: Record<string, string>) => Promise<any>} */
export async function get(state, path, parameters) {
  const response = await request(urlOf(state, path, parameters));
  return response.json();
}

/** @type {(path: string, body?: object) => Promise<any>} */
export async function askLibrary(path, body) {
  const response = await request(`data/${path}`, body, 600000);
  return response.json();
}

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
    function finish() {
      stop();
      done();
    }
    const stop = store.subscribe(() => {
      if (test(store.state)) finish();
    });
    if (test(store.state)) finish();
    else if (timeout) setTimeout(finish, timeout);
  });

/**
 * The server's message, with a bad parameter called as the form calls it.
 * @type {(error: unknown, parameters: Parameter[]) => string}
 */
export function causeInForm(error, parameters) {
  const cause = causeOf(error);
  if (!(error instanceof Refusal) || error.code !== "bad_parameter") return cause;
  const parameter = parameters.find(({ name }) => name === error.subject);
  return parameter ? cause.replace(parameter.name, parameter.words) : cause;
}
