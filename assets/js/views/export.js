// The Export button and its dialog.

import { saveExport } from "../effects/download.js";
import { delivered } from "../effects/outbox.js";
import { causeOf } from "../effects/requests.js";
import { isFiltering } from "../state/address.js";
import { unsent } from "../state/selectors.js";
import { counted } from "../words.js";
import { reportOf } from "./audit_report.js";
import { huntReportOf } from "./hunt.js";
import { Dialog } from "./modal.js";
import { hint, optionsOf } from "./pieces.js";
import { Group, h, usePage, useState } from "./react.js";

/** @type {Record<string, string>} */
const TABLES = {
  csv: "CSV",
  tsv: "TSV",
  xlsx: "Excel workbook",
  parquet: "Parquet",
  jsonl: "JSON Lines",
};

/** @type {View} */
export function Export() {
  const { page, state, dispatch } = usePage();
  const [busy, setBusy] = useState(false);

  /** @param {Record<string, string>} form */
  async function download({ filtered, withReport, ...options }) {
    setBusy(true);
    const complete = await delivered(page);
    const explaining = setTimeout(
      () => dispatch("say", "The export waits until the model has learned from every label."),
      400,
    );
    try {
      const remark = await saveExport(state, options, filtered ? state.query : undefined).finally(
        () => clearTimeout(explaining),
      );
      if (withReport) await saveExport(state, { format: "html" });
      const note = complete
        ? remark
        : `The export lacks ${counted(unsent(page.state).length, "unsaved action")}.`;
      const forExcel = options.format === "csv" ? " For Excel, choose its workbook under ▾." : "";
      dispatch("say", note ?? `Exported.${forExcel}`);
    } catch (error) {
      dispatch("say", `The export failed. ${causeOf(error)}`);
    }
    setBusy(false);
  }

  const { format } = state.facts;
  const { report, hunt } = state.insights ?? {};
  const onClick = () =>
    download({ format, columns: "on", withReport: report || hunt?.recall ? "on" : "" });
  return h(
    Group,
    h(
      ".joined",
      h(
        "button#export.primary",
        {
          title: `Download your table with its labels (${TABLES[format]})`,
          disabled: busy,
          onClick,
        },
        "Export",
      ),
      h(
        "button.primary",
        { title: "Other formats", onClick: () => dispatch("set", { dialog: { kind: "export" } }) },
        "▾",
      ),
    ),
    state.dialog?.kind === "export" && h(FormatDialog, { download }),
  );
}

/** @type {View<{download: (form: Record<string, string>) => void}>} */
function FormatDialog({ download }) {
  const { facts, query, found, insights } = usePage().state;
  const [format, setFormat] = useState(facts.format);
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
      facts.tags && check("wide", "Add a column of 0 and 1 for each tag"),
      check(
        "probabilities",
        facts.tags ? "Add each tag’s probability" : "Add a column for each class",
      ),
      Boolean(insights?.report?.span.length) &&
        check("audited", "The labels as they were audited, with their checks"),
    ],
    (format in TABLES || format === "zip") &&
      isFiltering(query) &&
      check(
        "filtered",
        `Only the ${counted(found?.rows.length ?? 0, "sample")} that the filter shows`,
      ),
    insights?.hunt && huntReportOf(insights.hunt),
    insights?.report
      ? reportOf(insights.report)
      : hint("An audit would tell how many of the labels are right."),
  );
}
