// The sources of weak labels: how right each is, and where the model disagrees with it.

import { call } from "../effects/requests.js";
import { EVERYTHING } from "../state/address.js";
import { classById, nouns } from "../state/selectors.js";
import { counted, number, percent } from "../words.js";
import { LlmDialog } from "./llm.js";
import { Dialog } from "./modal.js";
import { DialogLink, hint, named, tableRow } from "./pieces.js";
import { Group, h, useEffect, usePage, useState } from "./react.js";

const HEADS = [
  "Source",
  "Labels",
  "Agrees with answers",
  "Right, by estimate",
  "Model disagrees",
  "",
];

/** @type {View} */
export function SourcesLink() {
  const { state } = usePage();
  const count = state.labels?.sources.length ?? 0;
  const mayAsk = state.facts.llmServers.length > 0;
  return h(
    Group,
    (count > 0 || mayAsk) &&
      h(
        "#weak-links",
        count > 0 &&
          h(
            DialogLink,
            { dialog: { kind: "sources" } },
            `Weak labels: ${counted(count, "source")}…`,
          ),
        mayAsk && h(DialogLink, { dialog: { kind: "llm" } }, "Ask a language model…"),
      ),
    state.dialog?.kind === "sources" && h(SourcesDialog),
    state.dialog?.kind === "llm" && h(LlmDialog),
  );
}

/** @type {View} */
function SourcesDialog() {
  const { state } = usePage();
  const [sources, setSources] = useState(/** @type {Sources | null} */ (null));
  useEffect(() => {
    call(state, "sources").then(setSources, () => {});
  }, [state.insights]);
  const rows = sources?.accounts.map((account) => h(Source, { key: account.name, account }));
  return h(
    Dialog,
    { title: "Weak labels" },
    h(
      "#sources",
      rows ? h("table", h("tbody", tableRow("th", HEADS), rows)) : hint("Working it out…"),
    ),
    sources?.usage.map(([name, words]) => hint(`${name}: ${words}`)),
    hint(
      "The queue asks about hard cases, so a source agrees with your answers less often than it " +
        "is right. The model’s estimate allows for that. It starts at 20 answers, and is no guarantee.",
    ),
  );
}

/** @type {View<{account: SourceAccount}>} */
function Source({ account: { name, whole, by_class, is_set_aside } }) {
  const { state, dispatch } = usePage();
  const [isOpen, setOpen] = useState(false);

  /** @param {Condition[]} also */
  function list(also) {
    dispatch("set", { dialog: null });
    dispatch("filter", {
      ...EVERYTHING,
      where: [{ field: `@disputed:${name}`, values: ["yes"] }, ...also],
    });
  }

  /** @type {(record: SourceRecord, also: Condition[]) => React.ReactNode} */
  const figures = ({ labels, answered, agreed, right, disputed }, also) => [
    h("td", number(labels)),
    h("td", answered ? `${number(agreed)} of ${number(answered)}` : "no answer yet"),
    h("td", right === null ? "–" : percent(right)),
    h(
      "td",
      disputed
        ? h("button.link", { title: "List them", onClick: () => list(also) }, number(disputed))
        : 0,
    ),
  ];
  const toggle = {
    title: `${nouns(state).One} by ${nouns(state).one}`,
    "aria-expanded": isOpen,
    onClick: () => setOpen(!isOpen),
  };
  const remove = { onClick: () => dispatch("act", { kind: "remove_weak_labels", name }) };
  return h(
    Group,
    h(
      "tr.source",
      h(
        "td",
        h("button.link", toggle, isOpen ? "▾ " : "▸ ", name),
        is_set_aside && hint("Set aside: no better than chance"),
      ),
      figures(whole, []),
      h("td", h("button.link", remove, "Remove")),
    ),
    isOpen &&
      by_class.map(([id, record]) => {
        const said = { field: `@said:${name}`, values: [classById(state, id)?.name ?? ""] };
        return h("tr.said", h("td", "says ", named(state, id)), figures(record, [said]), h("td"));
      }),
  );
}
