// The Data page: the open project's summary, or new files on their way to becoming a project.

import { chosenFiles, droppedFiles } from "../effects/chosen_files.js";
import { keptDraft } from "../effects/draft_keeping.js";
import { delivered } from "../effects/outbox.js";
import { askLibrary, causeOf, Refusal } from "../effects/requests.js";
import { LastAdditionBar } from "./addition.js";
import { summaryOf } from "./data_summary.js";
import { Draft } from "./draft.js";
import { hint } from "./pieces.js";
import { ProjectList } from "./project_list.js";
import { h, useEffect, useRef, useState } from "./react.js";

/**
 * There is no `page` until a project is open.
 * @type {View<{page?: Page, hidden?: boolean, problem?: string}>}
 */
export function DataPage({ page, hidden, problem = "" }) {
  const [catalogue, setCatalogue] = useState(/** @type {Catalogue | null} */ (null));
  const [dropped, setDropped] = useState(
    /** @type {[string, File][] | null} */ (keptDraft().key ? [] : null),
  );
  const { openProject, isOpening, failure } = useOpening(page, problem);
  const refresh = () =>
    askLibrary(`catalogue?uid=${page?.state.facts.uid ?? ""}`)
      .catch(() => askLibrary("catalogue")) // the project may have been removed
      .then(setCatalogue, () => {});
  useEffect(() => {
    if (!hidden) refresh();
  }, [hidden, page?.state.facts]);
  useEffect(() => {
    document.ondragover = (event) => event.preventDefault();
    document.ondrop = async (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      location.hash = "data";
      setDropped(await droppedFiles(event.dataTransfer));
    };
  }, []);
  if (!catalogue) return;

  /** @type {(name: string, about: string, choice: object) => React.ReactNode} */
  const entry = (name, about, choice) =>
    h(
      "button.entry",
      { onClick: () => openProject("open", choice) },
      h("b", name),
      h("span.hint", about),
    );
  /** @type {(text: string, more?: object) => React.ReactNode} */
  const picker = (text, more) => [
    h(
      "button",
      {
        onClick: ({ currentTarget }) =>
          /** @type {HTMLElement} */ (currentTarget.nextSibling).click(),
      },
      text,
    ),
    h("input", {
      type: "file",
      multiple: true,
      hidden: true,
      value: "",
      onChange: ({ currentTarget }) => setDropped(chosenFiles(currentTarget)),
      ...more,
    }),
  ];
  const summary = catalogue.summary && [
    h("h2", `How “${page?.state.facts.name}” was read`),
    page &&
      catalogue.lastAddition &&
      h(LastAdditionBar, { key: catalogue.lastAddition.id, page, last: catalogue.lastAddition }),
    summaryOf(catalogue.summary),
    catalogue.current &&
      !catalogue.summary.tags &&
      h(
        "p#copy-as-tags.hint",
        "Does a sample need several classes? ",
        h(
          "button.link",
          { onClick: () => openProject("copy-as-tags", { name: catalogue.current }) },
          "Copy this project into one of tags",
        ),
      ),
  ];
  const shown = dropped
    ? h(Draft, { page, dropped, catalogue, openProject, close: () => setDropped(null) })
    : summary;
  return h(
    "main#page-data.page",
    { hidden, className: shown ? "" : "empty", ...(isOpening && { inert: "" }) },
    h(".column", h("section#data-summary.card", shown)),
    h(
      ".column",
      failure && h("p.failure", { role: "alert" }, failure),
      card(
        page ? "More samples, or another project" : "Your own data",
        "drop-zone",
        h("b", "Drop files, a folder or a zip here"),
        hint(
          "Photos, texts, PDF, Word, RIS, CSV, Excel, Parquet, JSON, NumPy, MATLAB or AnnData, " +
            "and exports of Label Studio, doccano or Prodigy.",
        ),
        h(".bar", picker("Choose files"), picker("Choose a folder", { webkitdirectory: "" })),
      ),
      card(
        "Projects",
        "project-list",
        h(ProjectList, {
          page,
          catalogue,
          refresh,
          open: (project) => openProject("open", { project }),
        }),
      ),
      card(
        "Try a demo",
        "demo-list",
        Object.entries(catalogue.demos).map(([demo, about]) => entry(demo, about, { demo })),
      ),
    ),
    isOpening && h(".toast", { role: "status" }, "Opening…"),
  );
}

/** @type {(title: string, id: string, ...content: React.ReactNode[]) => React.ReactNode} */
const card = (title, id, ...content) => h("section.card", h("h2", title), h(`#${id}`, content));

/**
 * Leaves for another project once every label is saved.
 * @param {Page | undefined} page
 * @param {string} problem
 */
function useOpening(page, problem) {
  const [opening, setOpening] = useState({ isOpening: false, failure: problem });
  const isUnderWay = useRef(false); // React's state would lag behind a second click

  /** @type {(path: string, body: object) => Promise<boolean>} */
  async function openProject(path, body) {
    if (isUnderWay.current) return false;
    isUnderWay.current = true;
    try {
      if (page && !(await delivered(page))) {
        throw new Refusal(
          "Some labels are not saved yet. Wait for them before opening another project.",
        );
      }
      setOpening({ isOpening: true, failure: "" });
      const address = new URLSearchParams(location.search);
      address.set("project", (await askLibrary(path, body)).name);
      location.assign(`./?${address}`);
      return true;
    } catch (error) {
      setOpening({ isOpening: false, failure: causeOf(error) });
      return false;
    } finally {
      isUnderWay.current = false;
    }
  }

  return { ...opening, openProject };
}
