import { addressOf } from "../state/address.js";
import { isOwner, unsent } from "../state/selectors.js";
import { number } from "../words.js";
import { Export } from "./export.js";
import { progressOf } from "./pieces.js";
import { Group, h, usePage } from "./react.js";

/** @type {View} */
export const Brand = () =>
  h(Group, h("img", { src: "assets/logo.svg", alt: "" }), h("h1", "jgcviz"));

/** @type {View} */
export function Header() {
  const { state, dispatch } = usePage();
  const { status, labels, pending } = state;
  const [kind, words] = saveState(state);
  const opens = (/** @type {"author" | "keys"} */ kind) => () =>
    dispatch("set", { dialog: { kind } });
  const link = (/** @type {string} */ name) =>
    h(
      "a",
      {
        href: `#${name.toLowerCase()}${name === "Label" ? addressOf(state) : ""}`,
        "aria-current": state.page === name.toLowerCase() ? "page" : undefined,
      },
      name,
    );
  return h(
    "header",
    h(Brand),
    h("span.project-name", { title: state.facts.name }, state.facts.name),
    isOwner(state) && h("nav", ["Label", "Graph", "Study", "Data"].map(link)),
    h("#activity", !state.offline && (progressOf(status?.solver) || progressOf(status?.mapper))),
    h(
      "span#save-state",
      { className: kind, role: "status" },
      labels && `${number(labels.labeled)} labeled · ${words}`,
    ),
    isOwner(state)
      ? h(
          "button#author",
          { title: "The name that your actions are saved under", onClick: opens("author") },
          state.author || "Your name",
        )
      : h("span#author.invited", { title: "You are an annotator here" }, state.author),
    h(
      "button#undo",
      {
        title: "Undo (Z)",
        disabled: !status?.canUndo && !state.done.length && !pending.length,
        onClick: () => dispatch("undo"),
      },
      "Undo",
    ),
    h(
      "button#redo",
      {
        title: "Redo (Y)",
        disabled: !status?.canRedo && !state.undone.length,
        onClick: () => dispatch("redo"),
      },
      "Redo",
    ),
    h("button#show-keys", { title: "List the keys (?)", onClick: opens("keys") }, "Keys"),
    isOwner(state) && h(Export),
  );
}

/**
 * A CSS class, and its words.
 * @type {Select<[string, string]>}
 */
function saveState(state) {
  const waiting = unsent(state).length;
  if (state.unsaved) return ["failed", `${number(waiting)} not saved`];
  return waiting ? ["saving", "saving…"] : ["saved", "saved"];
}
