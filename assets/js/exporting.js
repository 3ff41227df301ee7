// The Export button and its choice of formats.

import { request, urlOf } from "./api.js";
import { reportOf } from "./audit_panel.js";
import { ask, toast } from "./dialogs.js";
import { byId, counted, element } from "./dom.js";
import { delivered, unsent } from "./outbox.js";
import { state } from "./state.js";

const FORMATS = {
  csv: "Labels as CSV",
  xlsx: "Labels as an Excel workbook",
  parquet: "Labels as Parquet",
  npz: "F, Q, b and S for NumPy",
  mat: "F, Q, b and S for MATLAB",
};

export function startExporting() {
  byId("export").onclick = () => download({ format: "csv" });
  byId("export-as").onclick = chooseFormat;
}

function save(blob, name) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

async function download(query) {
  const complete = await delivered();
  byId("export").disabled = true;
  const explaining = setTimeout(() => toast("The export waits until the model has learned from every label."), 400);
  try {
    const response = await request(urlOf(`export?${new URLSearchParams(query)}`), undefined, 600000);
    clearTimeout(explaining);
    const what = FORMATS[query.format].startsWith("Labels") ? "labels" : "model";
    save(await response.blob(), `${state.facts.name}-${what}.${query.format}`);
    if (!complete) toast(`The export lacks ${counted(unsent(), "unsaved action")}.`);
    else if (response.headers.has("Jgcviz-Audit")) toast(response.headers.get("Jgcviz-Audit"));
  } catch (error) {
    clearTimeout(explaining);
    toast(`The export failed. ${error.message}`);
  }
  byId("export").disabled = false;
}

async function chooseFormat() {
  const format = element("select", {}, Object.entries(FORMATS).map(([value, text]) => element("option", { value }, text)));
  const probabilities = element("input", { type: "checkbox" });
  const body = [element("label", {}, "Format", format), element("label.check", {}, probabilities, "Add a column for each class")];
  body.push(state.audit?.report ? reportOf(state.audit.report) : element("p.hint", {}, "An audit would tell how many of the model’s labels are right."));
  if (!(await ask("Export", body, [{ text: "Download", value: "download" }]))) return;
  download({ format: format.value, ...(probabilities.checked && { probabilities: 1 }) });
}
