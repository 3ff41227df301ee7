// Who did what, with a way to take each action back.

import { hint, optionsOf } from "./pieces.js";
import { Group, h, usePage, useState } from "./react.js";
import { useReply } from "./use_reply.js";

const EVERYBODY = "\n"; // no name can be this
const MOMENT = new Intl.DateTimeFormat(undefined, { dateStyle: "short", timeStyle: "short" });

/** @type {View} */
export function History() {
  const { state } = usePage();
  const [author, setAuthor] = useState(EVERYBODY);
  const [starts, setStarts] = useState(/** @type {number[]} */ ([])); // of the older pages
  /** @type {[HistoryPage | null, string, unknown]} */
  const [page, failure] = useReply("history", {
    ...(author !== EVERYBODY && { of: author }),
    before: `${starts.at(-1) ?? ""}`,
  });
  const { deeds = [], hasMore = false, authors = [] } = page ?? {};

  /** @param {React.FormEvent<HTMLInputElement>} event */
  function onChange({ currentTarget }) {
    setAuthor(currentTarget.value);
    setStarts([]);
  }

  const older = () => setStarts([...starts, deeds[deeds.length - 1].id]);
  const newer = () => setStarts(starts.slice(0, -1));
  const rows = deeds.map((deed) => h(DeedRow, { key: deed.id, deed }));
  const warning = failure || state.unsaved;
  return h(
    Group,
    h(
      ".bar",
      h(
        "select",
        { "aria-label": "Whose actions", value: author, onChange },
        optionsOf([[EVERYBODY, "Everybody"]]),
        optionsOf(authors.map((name) => [name, name || "No name"])),
      ),
      h("button", { disabled: !starts.length, onClick: newer }, "Newer"),
      h("button", { disabled: !hasMore, onClick: older }, "Older"),
    ),
    warning && h("p.warning", { role: "alert" }, warning),
    rows.length
      ? h("#history.scrolling", { key: starts.length }, h("table", h("tbody", rows)))
      : hint(page && "Nothing has been done yet."),
  );
}

/** @type {View<{deed: Deed}>} */
function DeedRow({ deed }) {
  const { dispatch } = usePage();
  const { id, time, author, action, stands, taken_back_by: taker, fixed } = deed;

  /** @type {(text: string, entry: number) => React.ReactNode} */
  function button(text, entry) {
    const onClick = () => dispatch("act", { kind: "take_back", entries: [entry] });
    return h("button.link.once", { onClick }, text);
  }

  function choice() {
    if (taker) return deed.restorable ? button("Restore", taker) : h("span.hint", "Taken back");
    if (!stands) return h("span.hint", "Undone");
    if (fixed) return h("span.hint", "Stays");
    return button(deed.restores ? "Restore" : "Take back", id);
  }

  return h(
    "tr",
    { className: stands ? "" : "void" },
    h("td.hint", MOMENT.format(new Date(time))),
    h("td", h("b", author || "No name")),
    h("td.action", action[0].toUpperCase() + action.slice(1), stands && hint(fixed)),
    h("td", choice()),
  );
}
