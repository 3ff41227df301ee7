// The people of a project, how each has done, and the shares of samples that check their work.

import { call, causeOf } from "../effects/requests.js";
import { counted, number, percent } from "../words.js";
import { History } from "./history.js";
import { Inviter } from "./inviter.js";
import { Dialog } from "./modal.js";
import { DialogLink, hint, segments, tableRow } from "./pieces.js";
import { Group, h, usePage, useState } from "./react.js";
import { useReply } from "./use_reply.js";

/** @type {View} */
export function TeamLink() {
  const { state } = usePage();
  const team = state.insights?.team;
  return h(
    Group,
    h(DialogLink, { dialog: { kind: "team" }, title: "People, links and history" }, "Team"),
    team && state.dialog?.kind === "team" && h(TeamDialog, team),
  );
}

/** @type {View<Team>} */
function TeamDialog(team) {
  const { dispatch } = usePage();
  const [tab, setTab] = useState("people");
  const tabs = segments({ people: "People", history: "History" }, tab, setTab);

  /** @param {Record<string, string>} form */
  function Save({ twice, twiceWas, checks, checksWas }) {
    // Saving a share unchanged must not undo a colleague's change.
    if (twice !== twiceWas) dispatch("shareTwice", Number(twice));
    if (checks !== checksWas) dispatch("shareSpotChecks", Number(checks));
  }

  return h(
    Dialog,
    { title: "Team", choices: tab === "people" ? { Save } : undefined },
    h("#team", tabs, tab === "people" ? h(People, team) : h(History)),
  );
}

/** @type {View<Team>} */
function People({ counts, twice, pairs, agreed, kappa }) {
  const { state } = usePage();
  /** @type {[Roster | null, string, () => void]} */
  const [roster, failure, reload] = useReply("team");
  const [link, setLink] = useState(/** @type {{name: string, path: string} | null} */ (null));
  const [problem, setProblem] = useState("");

  /** @type {(change: "invite" | "withdraw", name: string, renews?: boolean) => Promise<boolean>} */
  async function send(change, name, renews) {
    try {
      const reply = await call(state, `team/${change}`, { name, renews });
      setLink(reply.link ? { name, path: reply.link } : null);
      setProblem("");
      reload();
      return true;
    } catch (error) {
      setProblem(causeOf(error));
      return false;
    }
  }

  const members = roster?.members ?? [];
  const imported = state.labels?.imported && counts.find(([name]) => name === "Imported");
  const hasInvited = members.some(({ role }) => role !== "owner");
  const heads = ["Name", "Labels", hasInvited ? "Agrees with the owner" : "", ""];
  const strength =
    kappa === null
      ? ""
      : ` Cohen’s kappa${state.facts.tags ? ", over each tag’s yes or no," : ""} is ${kappa.toFixed(2)}.`;
  const askForName = state.author ? "" : " Give your name to take part.";
  const warning = problem || failure || roster?.warning;
  return h(
    Group,
    members.length || imported
      ? h(
          ".scrolling",
          h(
            "table#counts",
            h(
              "tbody",
              tableRow("th", heads),
              members.map((member) => h(MemberRow, { key: member.name, member, send })),
              imported ? tableRow("td", ["Imported", number(imported[1]), "", ""]) : null,
            ),
          ),
        )
      : hint(roster && "Nobody has labeled yet."),
    warning && h("p.warning", { role: "alert" }, warning),
    h(Inviter, { link, invite: (/** @type {string} */ name) => send("invite", name) }),
    roster &&
      hasInvited &&
      h(
        Share,
        {
          name: "checks",
          title: "Percent of an annotator’s queue for spot checks",
          share: roster.spotChecks,
          max: 50,
        },
        "These are samples that you have labeled, shown as if you had not. ",
        roster.supply
          ? `You have enough labels for ${counted(roster.supply, "check")} a person.`
          : "Label some yourself first.",
      ),
    h(
      Share,
      { name: "twice", title: "Percent of the samples for two people", share: twice, max: 100 },
      `The second person does not see the first one’s label. Disagreements go to Review.${askForName}`,
    ),
    pairs > 0 &&
      h("p#agreement", `Two people agreed on ${number(agreed)} of ${number(pairs)}.${strength}`),
  );
}

/**
 * @type {View<{member: Member,
 *   send: (change: "invite" | "withdraw", name: string, renews?: boolean) => unknown}>}
 */
function MemberRow({ member: { name, role, labels, checked, agreed }, send }) {
  const { state, dispatch } = usePage();
  const shown = name || "No name";

  /** @type {(text: string, title: string, onClick: () => unknown) => React.ReactNode} */
  const button = (text, title, onClick) =>
    h("button.link.once", { title, "aria-label": `${text}: ${shown}`, onClick }, text);

  function takeBack() {
    dispatch("act", { kind: "take_back", labels_of: name });
    dispatch("say", `Took back all labels of ${shown}. Z, or History, restores them.`);
  }

  const agreement = checked
    ? `${number(agreed)} of ${number(checked)} (${percent(agreed / checked, 0)})`
    : "Not checked yet";
  const renewal =
    role === "withdrawn" ? "Let them in again" : "Their present link then stops working";
  return h(
    "tr",
    h("td", h("b", shown), " ", h("span.hint", role === "withdrawn" ? "link withdrawn" : role)),
    h("td", number(labels)),
    h("td", role !== "owner" && agreement),
    h(
      "td",
      h(
        ".deeds",
        role !== "owner" &&
          state.facts.shared &&
          button("New link", renewal, () => send("invite", name, true)),
        role === "annotator" &&
          button("Withdraw", "The link stops working. The labels stay.", () =>
            send("withdraw", name),
          ),
        labels > 0 &&
          button("Take back labels", "All of them, in one step that you can undo", takeBack),
      ),
    ),
  );
}

/** @type {View<{name: string, title: string, share: number, max: number}>} */
function Share({ name, title, share, max, children }) {
  const [atOpening] = useState(share);
  const field = { name, type: "number", min: 0, max, defaultValue: atOpening, required: true };
  return h(
    ".share",
    h("label", title, h("input", field)),
    h("input", { type: "hidden", name: `${name}Was`, value: atOpening }),
    h("p.hint", children),
  );
}
