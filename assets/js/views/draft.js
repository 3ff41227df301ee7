// Dropped files: how they were read, and the choice to start a project or add to the open one.

import { DraftUpload } from "../effects/draft_upload.js";
import { remedyFor, withRole, withTags } from "../state/reading.js";
import { counted } from "../words.js";
import { additionOf } from "./addition.js";
import { summaryOf } from "./data_summary.js";
import { progressOf, segments } from "./pieces.js";
import { Group, h, useEffect, useState } from "./react.js";
import { firstRows, inPageWords, otherFields, singleRoles } from "./reading.js";

const MOST_LISTED = 12;
const MAKERS = [
  ["weak", "A model, a rule or a crowd", "Weak labels: the model mends them, with your help."],
  ["labels", "People, with care", "They stay as they are, and an audit can check them."],
  ["truth", "They are the known truth", "Hidden, to measure the model. This is the default."],
];

/**
 * @typedef {object} DraftProps
 * @property {Page} [page]
 * @property {[string, File][]} dropped
 * @property {Catalogue} catalogue
 * @property {(path: string, body: object) => Promise<boolean>} openProject
 * @property {() => void} close
 */

/** @type {View<DraftProps>} */
export function Draft({ page, dropped, catalogue, openProject, close }) {
  const [draft] = useState(() => new DraftUpload(page?.state.facts.uid, close));
  const state = React.useSyncExternalStore(draft.subscribe, () => draft.state);
  const { status, options, refusal } = state;
  const { tables, failure, busy, summary, adds, addition } = status;
  useEffect(() => void draft.send(dropped, catalogue), [dropped]);
  useEffect(() => {
    if (adds && options) draft.read(options); // somebody else has added samples
  }, [page?.state.facts.samples]);

  const chosen = options ?? {};
  const read = (/** @type {Reading} */ changed) => draft.read(changed);
  const needsOptions = Boolean(failure) && status.code === "bad_input";
  const purposes =
    page &&
    segments(
      { add: `More samples for “${page.state.facts.name}”`, start: "A new project" },
      adds ? "add" : "start",
      (purpose) => draft.choosePurpose(purpose === "add"),
    );
  const found = summary && (addition ? additionOf(addition, summary) : summaryOf(summary));
  const controls = options && [
    singleRoles(status, chosen, read),
    h(
      "details",
      { open: needsOptions || undefined },
      h("summary", "More ways to read the files"),
      otherFields(chosen, read),
    ),
  ];
  return h(
    Group,
    h(".bar", h("h2.grow", "New files"), purposes),
    fileList(draft),
    failureOf(draft, catalogue),
    refusal && h("p.failure", { role: "alert" }, inPageWords(refusal)),
    h(Group, !adds && summary?.unowned && makerQuestion(summary.unowned, chosen, read)),
    // Each group is one child. Otherwise the boxes after it would be rebuilt, and lose the focus.
    h(
      Group,
      tables.map((table) => firstRows(table, chosen, read)),
    ),
    h(Group, controls),
    h(".summary", { className: busy ? "stale" : "" }, found),
    h(
      ".bar.start",
      h(Group, page && adds ? addButtons(draft, page) : startButtons(draft, openProject)),
      h("button", { onClick: () => draft.discard() }, "Discard"),
    ),
  );
}

/** @param {DraftUpload} draft */
function fileList(draft) {
  const { names } = draft.state.status;
  const files = names.map((file) => {
    const remove = h(
      "button.link",
      { "aria-label": `Remove ${file}`, title: "Remove", onClick: () => draft.remove(file) },
      "×",
    );
    return h("span", { key: file }, file, remove);
  });
  if (names.length <= MOST_LISTED) return h(".chips", files);
  return h("details", h("summary", counted(names.length, "file")), h(".chips", files));
}

/** @type {(draft: DraftUpload, catalogue: Catalogue) => React.ReactNode} */
function failureOf(draft, catalogue) {
  const { status, options, unsent } = draft.state;
  if (status.busy || !status.failure) return;
  if (status.code === "unsure_encoding") return encodingQuestion(draft);
  if (status.code === "several_labels" && !status.adds && options?.tags === undefined) {
    return tagsQuestion(draft);
  }
  const remedy = remedyFor(status, options ?? {});
  return h(
    ".failure.bar",
    { role: "alert" },
    h("span.grow", inPageWords(status.failure)),
    remedy && h("button", { onClick: () => draft.read(remedy.options) }, remedy.text),
    unsent.length > 0 && h("button", { onClick: () => draft.send(unsent, catalogue) }, "Resume"),
    status.code === "cut_upload" &&
      h("button", { onClick: () => draft.giveUp() }, "Go on without the rest"),
  );
}

/** @type {(column: string, options: Reading, read: SetReading) => React.ReactNode} */
function makerQuestion(column, options, read) {
  const choices = MAKERS.map(([role, who, consequence]) =>
    h(
      "button.entry",
      { onClick: () => read(withRole(options, column, role)) },
      h("b", who),
      h("span.hint", consequence),
    ),
  );
  return h(
    "#maker.warning",
    h(
      "p",
      `Every row has ${options.tags ? "tags" : "a class"} in “${column}”. Who made those labels?`,
    ),
    h(".fields", choices),
  );
}

/** @param {DraftUpload} draft */
function tagsQuestion(draft) {
  const { status, options } = draft.state;
  /** @type {(tags: boolean, title: string, consequence: string) => React.ReactNode} */
  const choice = (tags, title, consequence) =>
    h(
      "button.entry",
      { onClick: () => draft.read(withTags(options ?? {}, tags)) },
      h("b", title),
      h("span.hint", consequence),
    );
  return h(
    "#tags-question.warning",
    { role: "alert" },
    h("p", `${status.subject} Can a sample have several?`),
    h(
      ".fields",
      choice(true, "Yes, they are tags", "A sample has any number of them, or none."),
      choice(false, "No, one class a sample", "A cell is one name, whatever is in it."),
    ),
  );
}

/** @param {DraftUpload} draft */
function encodingQuestion(draft) {
  const { status, options } = draft.state;
  const choices = status.encodings.map(([encoding, words]) =>
    h(
      "button.entry",
      { onClick: () => draft.read({ ...options, encoding }) },
      h("b", words),
      h("span.hint", encoding),
    ),
  );
  return h(
    "#encodings.warning",
    { role: "alert" },
    h("p", `${status.subject} can be read in several ways. Which of these is spelled rightly?`),
    h(".fields", choices),
  );
}

/** @type {(draft: DraftUpload, page: Page) => React.ReactNode} */
function addButtons(draft, page) {
  const { status, options, isAdding } = draft.state;
  const keepsRepeats = Boolean(options?.keep_repeats);

  async function add() {
    const added = await draft.addTo(page.state.facts.uid, page.state.author);
    if (added === null) return;
    const done = `Added ${counted(added, "sample")}. The Data page can undo that.`;
    page.dispatch("say", added ? done : "The project has all of these samples already.");
    location.hash = "label";
  }

  return [
    (status.addition?.by_content || keepsRepeats) &&
      h(
        "label.check",
        h("input", {
          type: "checkbox",
          checked: keepsRepeats,
          onChange: () => draft.read({ ...options, keep_repeats: !keepsRepeats }),
        }),
        "Add repeats too",
      ),
    h("span.grow"),
    status.addition && h("span.hint", counted(status.addition.new, "new sample")),
    status.busy && h(".bar.hint", progressOf(status)),
    h(
      "button.primary",
      { disabled: !options || status.busy || !status.addition?.new, onClick: add },
      isAdding ? "Adding…" : "Add to this project",
    ),
  ];
}

/** @type {(draft: DraftUpload, openProject: DraftProps["openProject"]) => React.ReactNode} */
function startButtons(draft, openProject) {
  const { status, name, isStarting } = draft.state;
  return [
    h("input", {
      "aria-label": "Project name",
      maxLength: 80,
      value: name,
      onChange: ({ currentTarget }) => draft.rename(currentTarget.value),
    }),
    status.busy && h(".bar.hint", progressOf(status)),
    h(
      "button.primary",
      { disabled: !status.busy && !status.summary, onClick: () => draft.start(openProject) },
      isStarting && status.busy ? "Starting soon…" : "Start labeling",
    ),
  ];
}
