import { request, urlOf } from "./requests.js";

const TIMEOUT = 600000; // milliseconds
/** @type {Record<string, string>} */
const FILE_KINDS = {
  npz: "model",
  mat: "model",
  zip: "by-class",
  jgcviz: "classifier",
  html: "report",
};

/**
 * Saves an export, and returns the server's remark on it.
 * @type {(state: State, options: Record<string, string>, query?: Query) => Promise<string | null>}
 */
export async function saveExport(state, options, query) {
  const response = await request(urlOf(state, "export", options), query && { query }, TIMEOUT);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await response.blob());
  link.download = `${state.facts.name}-${FILE_KINDS[options.format] ?? "labels"}.${options.format}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
  return decodeURIComponent(response.headers.get("Jgcviz-Notes") ?? "") || null;
}
