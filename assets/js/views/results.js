// What the audit found: the target, the figures of each class, and the errors.

import { saveExport } from "../effects/download.js";
import { call, causeOf } from "../effects/requests.js";
import { confusionCells, freshReport, nouns } from "../state/selectors.js";
import { percentOf, shortened } from "../words.js";
import { reportOf } from "./audit_report.js";
import { Dialog } from "./modal.js";
import { hint, segments, tableRow } from "./pieces.js";
import { Id, usePreview } from "./previews.js";
import { h, useEffect, usePage, useState } from "./react.js";

const LARGEST_MATRIX = 60;

/** @typedef {(rows: number[]) => void} Open */

/** @type {View} */
export function Results() {
  const { state, dispatch } = usePage();
  const [tab, setTab] = useState("classes");
  const [findings, setFindings] = useState(/** @type {Findings | null} */ (null));
  useEffect(() => {
    call(state, "findings").then(setFindings, () => {});
  }, [state.insights]);
  const report = freshReport(state);
  const cells = confusionCells(findings);
  const errors = cells.filter(({ predicted, answer }) => predicted !== answer);
  const errorCount = errors.reduce((sum, { count }) => sum + count, 0);

  /** @type {Open} */
  function open(rows) {
    dispatch("audit", null); // which also closes the dialog
    dispatch("select", { rows });
  }

  function content() {
    if (!findings) return hint("Working it out…");
    if (tab === "classes") return classTable(findings);
    if (tab === "matrix") return matrix(state, cells, open);
    return errors.flatMap((cell) =>
      cell.rows.map((row) => h(Mistake, { key: row, row, cell, open })),
    );
  }

  const target = h("input", {
    name: "target",
    type: "number",
    min: 1,
    max: 100,
    step: 0.1,
    required: true,
    defaultValue: percentOf(state.insights?.target ?? 0.95),
  });
  /** @type {Record<string, (form: Record<string, string>) => void>} */
  const choices = {
    "Set the target": (form) => dispatch("setTarget", Number(form.target) / 100),
    "Save the report": () =>
      saveExport(state, { format: "html" }).then(
        (remark) => remark && dispatch("say", remark),
        (error) => dispatch("say", causeOf(error)),
      ),
    "Start another…": () => dispatch("set", { dialog: { kind: "audit" } }),
  };
  const tabs = {
    classes: `${nouns(state).One} by ${nouns(state).one}`,
    ...(!state.facts.tags && { matrix: "Labels against answers" }),
    errors: `Errors (${errorCount})`,
  };
  return h(
    Dialog,
    { title: "What the audit found", choices },
    report ? reportOf(report) : h(".report", hint("Waiting for the model…")),
    h("label.bar", "Make my labels", target, "% right"),
    segments(tabs, tab, setTab),
    h("#findings", { tabIndex: 0 }, content()),
    tab === "classes" && hint(findings?.basis),
  );
}

/** @param {Findings} findings */
function classTable({ heads, classes }) {
  const rows = classes.map((texts) => tableRow("td", texts));
  return h("table", h("tbody", tableRow("th", heads), rows));
}

/** @type {(state: State, cells: ConfusionCell[], open: Open) => React.ReactNode} */
function matrix(state, cells, open) {
  const all = state.labels?.classes ?? [];
  // Of many classes, only those with an error are shown.
  const relevant = cells.filter(
    ({ predicted, answer }) => all.length <= LARGEST_MATRIX || predicted !== answer,
  );
  const ids = new Set(relevant.flatMap(({ predicted, answer }) => [predicted, answer]));
  const shown = all.filter(({ id }) => ids.has(id));
  const byPair = new Map(cells.map((cell) => [`${cell.predicted} ${cell.answer}`, cell]));

  /** @type {(predicted: ServerClass, answer: ServerClass) => React.ReactNode} */
  function entry(predicted, answer) {
    const cell = byPair.get(`${predicted.id} ${answer.id}`);
    if (!cell) return h("td");
    const title = `Was ${predicted.name}, answered ${answer.name}`;
    const button = h(
      "button.link",
      { title, disabled: !cell.rows.length, onClick: () => open(cell.rows) },
      cell.count,
    );
    return h("td", { className: predicted === answer ? "" : "wrong" }, button);
  }

  const heads = shown.map(({ name }, at) => h("th", { title: name }, at + 1));
  const rows = shown.map((predicted, at) => {
    const entries = shown.map((answer) => entry(predicted, answer));
    return h("tr", h("th", `${predicted.name} ${at + 1}`), entries);
  });
  return h("table.matrix", h("tbody", h("tr", h("th", "Label ↓ Answer →"), heads), rows));
}

/** @type {View<{row: number, cell: ConfusionCell, open: Open}>} */
function Mistake({ row, cell, open }) {
  const { state } = usePage();
  const preview = usePreview(row);
  const [predicted, answer] = cell.words;
  const faults = [predicted && `Wrongly given: ${predicted}.`, answer && `Missed: ${answer}.`];
  const words = state.facts.tags ? faults.join(" ") : `Was ${predicted}, answered ${answer}`;
  return h(
    "button.doubt",
    { onClick: () => open([row]) },
    h(
      "span.words",
      h("span.name", h("b", h(Id, { row })), " ", shortened(preview?.text ?? "", 200)),
      h("span.hint.name", words),
    ),
  );
}
