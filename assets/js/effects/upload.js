// Sends files in pieces. The server is told of all first, so it knows what a cut upload lacks.

import { askLibrary, Refusal } from "./requests.js";

const AT_ONCE = 4;
const PIECE = 8 * 2 ** 20; // bytes
const FILE_COST = 10000; // bytes; many small files take time too
const STALLED_AFTER = 30000; // milliseconds

/**
 * Only what the server does not have yet is sent. After a failure, nothing more is reported.
 * @type {(key: string, files: [string, File][], report: (share: number) => void) => Promise<void>}
 */
export async function upload(key, files, report) {
  const announced = files.map(([name, { size, lastModified }]) => ({
    name,
    size,
    changed: Math.round(lastModified),
  }));
  const { offsets } = await askLibrary(`uploads/${key}/expect`, { files: announced });
  /** @type {Map<string, number>} */
  const offsetOf = new Map(offsets);
  const waiting = files.filter(([name]) => offsetOf.has(name)).reverse();
  const total = files.reduce((sum, [, file]) => sum + file.size + FILE_COST, 0);
  let left = waiting.reduce(
    (sum, [name, file]) => sum + file.size - (offsetOf.get(name) ?? 0) + FILE_COST,
    0,
  );
  const failure = new AbortController();

  /** @param {number} bytes */
  function advance(bytes) {
    left -= bytes;
    if (!failure.signal.aborted) report(1 - left / total);
  }

  async function lane() {
    for (let next = waiting.pop(); next; next = waiting.pop()) {
      const [name, file] = next;
      let offset = offsetOf.get(name) ?? 0;
      do {
        const url = `data/uploads/${key}?${new URLSearchParams({ name, offset: `${offset}` })}`;
        await put(url, file.slice(offset, offset + PIECE), advance, failure.signal);
        offset += PIECE;
      } while (offset < file.size);
      advance(FILE_COST);
    }
  }

  try {
    await Promise.all(Array.from({ length: AT_ONCE }, lane));
  } finally {
    failure.abort();
  }
}

/**
 * fetch cannot report the progress of an upload.
 * @type {(url: string, piece: Blob, advance: (bytes: number) => void, signal: AbortSignal) =>
 *   Promise<void>}
 */
const put = (url, piece, advance, signal) =>
  new Promise((done, fail) => {
    signal.throwIfAborted();
    const request = new XMLHttpRequest();
    const abort = () => request.abort();
    let stall = setTimeout(abort, STALLED_AFTER);
    let reported = 0;
    request.upload.onprogress = ({ loaded }) => {
      clearTimeout(stall);
      stall = setTimeout(abort, STALLED_AFTER);
      advance(loaded - reported);
      reported = loaded;
    };
    request.onloadend = () => {
      clearTimeout(stall);
      signal.removeEventListener("abort", abort);
      const reply = request.response;
      if (request.status === 200) done();
      else fail(reply?.error ? new Refusal(reply.error, reply) : new Error("The upload was cut."));
    };
    signal.addEventListener("abort", abort);
    request.responseType = "json";
    request.open("PUT", url);
    request.send(piece);
  });
