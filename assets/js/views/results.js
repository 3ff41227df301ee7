// What the audit found: the target, the figures of each class, and the errors.

import { call, causeOf } from "../effects/requests.js";
import { EVERYTHING } from "../state/address.js";
import { classById, freshReport } from "../state/selectors.js";
import { number } from "../words.js";
import { saveExport } from "./export.js";
import { Dialog } from "./modal.js";
import { hint, Id, segments, usePreview } from "./pieces.js";
import { h, useEffect, usePage, useState } from "./react.js";

const DUE = { ...EVERYTHING, where: [{ field: "@due", values: ["yes"] }] };
const LARGEST_MATRIX = 60;

/**
 * It waits for the newest model, so that it never shows a guarantee that has lapsed.
 * @type {View}
 */
export function TargetLine() {
  const { state, dispatch } = usePage();
  const [target, report] = [state.insights?.target, freshReport(state)];
  const left = state.insights?.report?.left;
  if (!target || !state.insights?.report) return;
  if (!left) {
    return h(
      "p#target",
      { className: report ? "reached" : "hint", title: report?.guarantee ?? "" },
      report ? `✓ ${percentOf(target)}% right, with 95% confidence` : "Checking the target…",
    );
  }
  const onClick = () => [
    dispatch("audit", null),
    dispatch("filter", DUE),
    dispatch("set", { sort: "+@probability" }),
  ];
  return h(
    "button#target.primary",
    { onClick },
    `Check ${number(left)} more for ${percentOf(target)}%`,
  );
}

/** @type {(share: number) => number} */
export const percentOf = (share) => Number((100 * share).toFixed(2));

/** @type {View} */
export function Results() {
  const { state, dispatch } = usePage();
  const [tab, setTab] = useState("classes");
  const [found, setFound] = useState(/** @type {Findings | null} */ (null));
  useEffect(() => void call(state, "findings").then(setFound, () => {}), [state.insights]);
  const report = freshReport(state);
  const open = (/** @type {number[]} */ rows) => [
    dispatch("set", { dialog: null }),
    dispatch("audit", null),
    dispatch("select", { rows }),
  ];
  const errors =
    found?.cells.flatMap(([said, answer, rows]) =>
      said === answer ? [] : rows.map((row) => ({ row, said, answer })),
    ) ?? [];
  const target = h("input", {
    ...{ name: "target", type: "number", min: 1, max: 100, step: 0.1, required: true },
    defaultValue: percentOf(state.insights?.target ?? 0.95),
  });
  const choices = {
    "Set the target": (/** @type {Record<string, string>} */ form) =>
      dispatch("aim", Number(form.target) / 100),
    "Save the report": () =>
      saveExport(state, { format: "html" }).catch((error) => dispatch("say", causeOf(error))),
    "Start another…": () => dispatch("set", { dialog: { kind: "audit" } }),
  };
  return h(
    Dialog,
    { title: "What the audit found", choices },
    h(
      ".report",
      report?.guarantee && h("p", h("b", report.guarantee)),
      h("p", state.insights?.report?.sentence),
      hint(state.insights?.report?.grounds),
    ),
    h("label.bar", "Make my labels", target, "% right"),
    segments(
      {
        classes: "Class by class",
        matrix: "Predictions against answers",
        errors: `Errors (${errors.length})`,
      },
      tab,
      setTab,
    ),
    h(
      "#findings",
      { tabIndex: 0 },
      !found
        ? hint("Working it out…")
        : tab === "classes"
          ? classTable(found)
          : tab === "matrix"
            ? matrix(state, found, open)
            : errors.map((one) => h(Mistake, { ...one, key: one.row, open })),
    ),
    tab === "classes" &&
      hint(
        "In brackets are 95% intervals. Precision and recall are of the audited predictions. Unfound members now carry another label.",
      ),
  );
}

/** @param {Findings} findings */
const classTable = ({ heads, classes }) =>
  h(
    "table",
    h(
      "tbody",
      h(
        "tr",
        heads.map((head) => h("th", head)),
      ),
      classes.map((row) =>
        h(
          "tr",
          row.map((cell) => h("td", cell)),
        ),
      ),
    ),
  );

/** @type {(state: State, findings: Findings, open: (rows: number[]) => void) => React.ReactNode} */
function matrix(state, { cells }, open) {
  const isSmall = (state.labels?.classes.length ?? 0) <= LARGEST_MATRIX;
  const shown =
    state.labels?.classes.filter(({ id }) =>
      cells.some(
        ([said, answer]) => (isSmall || said !== answer) && (id === said || id === answer),
      ),
    ) ?? [];
  const rowsOf = new Map(cells.map(([said, answer, rows]) => [`${said} ${answer}`, rows]));
  const cell = (/** @type {LabelClass} */ said, /** @type {LabelClass} */ answer) => {
    const [rows, title] = [
      rowsOf.get(`${said.id} ${answer.id}`),
      `Predicted ${said.name}, answered ${answer.name}`,
    ];
    return h(
      "td",
      { className: rows && said !== answer ? "wrong" : "" },
      rows && h("button.link", { title, onClick: () => open(rows) }, rows.length),
    );
  };
  return h(
    "table.matrix",
    h(
      "tbody",
      h(
        "tr",
        h("th", "Predicted ↓ Answered →"),
        shown.map(({ name }, at) => h("th", { title: name }, at + 1)),
      ),
      shown.map((said, at) =>
        h(
          "tr",
          h("th", `${said.name} ${at + 1}`),
          shown.map((answer) => cell(said, answer)),
        ),
      ),
    ),
  );
}

/** @type {View<{row: number, said: number, answer: number, open: (rows: number[]) => void}>} */
function Mistake({ row, said, answer, open }) {
  const [{ state }, preview] = [usePage(), usePreview(row)];
  return h(
    "button.doubt",
    { onClick: () => open([row]) },
    h(
      "span.words",
      h("span.name", h("b", h(Id, { row })), " ", preview?.text?.slice(0, 200)),
      h(
        "span.hint.name",
        `Predicted ${classById(state, said)?.name ?? "a deleted class"}, answered ${classById(state, answer)?.name}`,
      ),
    ),
  );
}
