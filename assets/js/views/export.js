// The Export button and its dialog.

import { delivered } from "../effects/outbox.js";
import { causeOf, request, urlOf } from "../effects/requests.js";
import { isFiltering } from "../state/address.js";
import { unsent } from "../state/selectors.js";
import { counted } from "../words.js";
import { reportOf } from "./audit.js";
import { Dialog } from "./modal.js";
import { hint, optionsOf } from "./pieces.js";
import { Group, h, usePage, useState } from "./react.js";

const TABLES = { csv: "CSV", xlsx: "Excel workbook", parquet: "Parquet", jsonl: "JSON Lines" };
/** @type {Record<string, string>} */
const FILE_KINDS = {
  npz: "model",
  mat: "model",
  zip: "by-class",
  jgcviz: "classifier",
  html: "report",
};

/**
 * Saves what the server makes, and returns its remark.
 * @type {(state: State, wishes: Record<string, string>, query?: Query) => Promise<string | null>}
 */
export async function saveExport(state, wishes, query) {
  const response = await request(
    urlOf(state, `export?${new URLSearchParams(wishes)}`),
    query && { query },
    600000,
  );
  const href = URL.createObjectURL(await response.blob());
  const download = `${state.facts.name}-${FILE_KINDS[wishes.format] ?? "labels"}.${wishes.format}`;
  Object.assign(document.createElement("a"), { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
  return response.headers.get("Jgcviz-Audit");
}

/** @type {View} */
export function Export() {
  const { page, state, dispatch } = usePage();
  const [busy, setBusy] = useState(false);

  /** @param {Record<string, string>} form */
  async function download({ filtered, withReport, ...wishes }) {
    setBusy(true);
    const complete = await delivered(page);
    const explaining = setTimeout(
      () => dispatch("say", "The export waits until the model has learned from every label."),
      400,
    );
    try {
      const remark = await saveExport(state, wishes, filtered ? state.query : undefined).finally(
        () => clearTimeout(explaining),
      );
      if (withReport) await saveExport(state, { format: "html" });
      const note = complete
        ? remark
        : `The export lacks ${counted(unsent(page.state).length, "unsaved action")}.`;
      const forExcel = wishes.format === "csv" ? " For Excel, choose its workbook under ▾." : "";
      dispatch("say", note ?? `Exported.${forExcel}`);
    } catch (error) {
      dispatch("say", `The export failed. ${causeOf(error)}`);
    }
    setBusy(false);
  }

  const onClick = () =>
    download({ format: "csv", columns: "on", withReport: state.insights?.report ? "on" : "" });
  return h(
    Group,
    h(
      ".joined",
      h(
        "button#export.primary",
        { title: "Download your table with its labels, as CSV", disabled: busy, onClick },
        "Export",
      ),
      h(
        "button.primary",
        { title: "Other formats", onClick: () => dispatch("set", { dialog: { kind: "export" } }) },
        "▾",
      ),
    ),
    state.dialog?.kind === "export" && h(FormatQuestion, { download }),
  );
}

/** @type {View<{download: (form: Record<string, string>) => void}>} */
function FormatQuestion({ download }) {
  const [{ facts, query, found, insights }, [format, setFormat]] = [
    usePage().state,
    useState("csv"),
  ];
  const others = {
    ...(facts.pictures && { zip: "Pictures in class folders (zip)" }),
    ...(facts.annData && { h5ad: "AnnData, with the labels in obs" }),
    html: "A report to hand over (HTML)",
    jgcviz: "A classifier, for jgcviz predict",
    npz: "F, Q, b and S for NumPy",
    mat: "F, Q, b and S for MATLAB",
  };
  const check = (/** @type {string} */ name, /** @type {string} */ text, defaultChecked = false) =>
    h("label.check", { key: name }, h("input", { type: "checkbox", name, defaultChecked }), text);
  const choice = h(
    "select",
    {
      name: "format",
      value: format,
      onChange: ({ currentTarget }) => setFormat(currentTarget.value),
    },
    optionsOf(Object.entries({ ...TABLES, ...others })),
  );
  return h(
    Dialog,
    { title: "Export", choices: { Download: download } },
    h("label", "Format", choice),
    format === "csv" &&
      hint("Excel garbles a CSV’s accents and long numbers. For Excel, choose the workbook."),
    format in TABLES && [
      check("columns", "With my own columns", true),
      check("probabilities", "Add a column for each class"),
    ],
    (format in TABLES || format === "zip") &&
      isFiltering(query) &&
      check(
        "filtered",
        `Only the ${counted(found?.rows.length ?? 0, "sample")} that the filter shows`,
      ),
    insights?.report
      ? reportOf(insights.report)
      : hint("An audit would tell how many of the model’s labels are right."),
  );
}
