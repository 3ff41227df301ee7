// The stored projects, each of which can be opened, renamed or removed.

import { delivered } from "../effects/outbox.js";
import { askLibrary, causeOf, Refusal } from "../effects/requests.js";
import { hint } from "./pieces.js";
import { Group, h, useState } from "./react.js";

/**
 * @type {View<{page?: Page, catalogue: Catalogue, open: (name: string) => void,
 *   refresh: () => void}>}
 */
export function ProjectList({ page, catalogue, open, refresh }) {
  const [edited, setEdited] = useState("");
  const [failure, setFailure] = useState("");

  /** @type {(path: string, body: {name: string, project?: string}) => Promise<void>} */
  async function change(path, body) {
    const isOwn = path !== "restore" && edited === catalogue.current;
    try {
      if (isOwn && page && !(await delivered(page))) {
        throw new Refusal("Some labels are not saved yet. Wait for them first.");
      }
      const { name } = await askLibrary(path, body);
      if (isOwn) leaveFor(name);
      setEdited("");
      setFailure("");
    } catch (error) {
      setFailure(causeOf(error));
    }
    refresh();
  }

  /** @param {string} project */
  const editor = (project) =>
    h(
      "form.project-editor",
      {
        key: project,
        onSubmit(event) {
          event.preventDefault();
          const name = new FormData(/** @type {HTMLFormElement} */ (event.target)).get("name");
          change("rename", { project, name: `${name}` });
        },
        onKeyDown: ({ key }) => key === "Escape" && setEdited(""),
      },
      h("input", {
        name: "name",
        "aria-label": "New name",
        defaultValue: project,
        maxLength: 80,
        autoFocus: true,
      }),
      h(
        ".bar",
        h("button.primary", { type: "submit" }, "Rename"),
        h("button", { onClick: () => setEdited("") }, "Cancel"),
        h("span.grow"),
        h("button.danger", { onClick: () => change("remove", { name: project }) }, "Remove"),
      ),
    );
  /** @param {Catalogue["projects"][0]} project */
  const line = ({ name, open: isOpen }) =>
    h(
      ".bar",
      { key: name },
      h(
        "button.entry.grow",
        { onClick: () => open(name) },
        h("b", name),
        h("span.hint", isOpen ? "Open now" : ""),
      ),
      h(
        "button.link",
        { title: `Rename or remove ${name}`, onClick: () => setEdited(name) },
        "Edit",
      ),
    );
  const removed = catalogue.removed.map((name) =>
    h(
      ".bar",
      { key: name },
      h("span.grow", name),
      h("button.link", { onClick: () => change("restore", { name }) }, "Restore"),
    ),
  );
  return h(
    Group,
    failure && h("p.failure", { role: "alert" }, failure),
    catalogue.projects.map((one) => (one.name === edited ? editor(one.name) : line(one))),
    !catalogue.projects.length && hint("None yet."),
    removed.length > 0 &&
      h(
        "details#removed-projects",
        h("summary", `Removed (${removed.length})`),
        removed,
        hint(
          "They lie in the folder .removed beside the projects. Delete that to free their room.",
        ),
      ),
  );
}

/** @param {string | undefined} name Of the project to show, if it is still there. */
function leaveFor(name) {
  const address = new URLSearchParams(location.search);
  if (name) address.set("project", name);
  else address.delete("project");
  history.replaceState(null, "", `./?${address}#data`);
  location.reload();
}
