// Dropped files: how they were read, and the choice to start a project or add to the open one.

import { DraftUpload } from "../effects/draft_upload.js";
import { remedyFor } from "../state/reading.js";
import { counted } from "../words.js";
import { summaryOf } from "./data_summary.js";
import { progressOf } from "./pieces.js";
import { Group, h, useEffect, useState } from "./react.js";
import { firstRows, inPageWords, otherFields, singleRoles } from "./reading.js";

const MOST_LISTED = 12;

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
  const [draft] = useState(() => new DraftUpload(close));
  const state = React.useSyncExternalStore(draft.subscribe, () => draft.state);
  const { status, options, name, isStarting, refusal } = state;
  const { tables, failure, busy, summary } = status;
  useEffect(() => void draft.send(dropped, catalogue), [dropped]);

  const chosen = options ?? {};
  const read = (/** @type {Reading} */ changed) => draft.read(changed);
  const remedy = remedyFor(status, chosen);
  const remedyButton = remedy && h("button", { onClick: () => read(remedy.options) }, remedy.text);
  const controls = options && [
    singleRoles(status, chosen, read),
    h(
      "details",
      { open: (Boolean(failure) && !remedy) || undefined },
      h("summary", "More ways to read the files"),
      otherFields(chosen, read),
    ),
  ];
  return h(
    Group,
    h("h2", "New files"),
    fileList(draft),
    !busy &&
      failure &&
      h(".failure.bar", { role: "alert" }, h("span.grow", inPageWords(failure)), remedyButton),
    page && additionOffer(draft, page),
    refusal && h("p.failure", { role: "alert" }, inPageWords(refusal)),
    // Each group is one child. Otherwise the boxes after it would be rebuilt, and lose the focus.
    h(
      Group,
      tables.map((table) => firstRows(table, chosen, read)),
    ),
    h(Group, controls),
    h(".summary", { className: busy ? "stale" : "" }, summary && summaryOf(summary)),
    h(
      ".bar.start",
      h("input", {
        "aria-label": "Project name",
        maxLength: 80,
        value: name,
        onChange: ({ currentTarget }) => draft.rename(currentTarget.value),
      }),
      busy && h(".bar.hint", progressOf(status)),
      h(
        "button.primary",
        { disabled: !busy && !summary, onClick: () => draft.start(openProject) },
        isStarting && busy ? "Starting soon…" : "Start labeling",
      ),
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

/** @type {(draft: DraftUpload, page: Page) => React.ReactNode} */
function additionOffer(draft, page) {
  const { options, isAdding } = draft.state;

  async function add() {
    const added = await draft.addTo(page.state.facts.uid, page.state.author);
    if (added === null) return;
    page.dispatch(
      "say",
      added
        ? `Added ${counted(added, "sample")}.`
        : "The project has all of these samples already.",
    );
    location.hash = "label";
  }

  return h(
    ".bar.adding",
    h(
      "span.grow",
      `More samples for “${page.state.facts.name}”? `,
      "They are read as its own were, and known ones are passed over.",
    ),
    h(
      "button.primary",
      { disabled: !options, onClick: add },
      isAdding ? "Adding…" : "Add to this project",
    ),
  );
}
