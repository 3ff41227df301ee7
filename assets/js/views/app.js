import { isFiltering } from "../state/address.js";
import { isOwner, isReading } from "../state/selectors.js";
import { Alerts } from "./alerts.js";
import { AuditCard } from "./audit.js";
import { ClassesCard } from "./classes.js";
import { DataPage } from "./data_page.js";
import { Dialogs, Toast } from "./dialogs.js";
import { Divider } from "./divider.js";
import { GraphCards } from "./graph_cards.js";
import { Header } from "./header.js";
import { HuntCard } from "./hunt.js";
import { LowerCard } from "./lower_card.js";
import { MapCard } from "./map_card.js";
import { ModelCard } from "./model.js";
import { ProgressCard } from "./progress.js";
import { QueueCard } from "./queue.js";
import { h, usePage } from "./react.js";
import { SampleCard } from "./sample.js";
import { ScreenCard } from "./screenful.js";
import { SearchBar } from "./search.js";

/** @type {View} */
export function App() {
  const { page, state } = usePage();
  const { facts, mode } = state;
  const hunt = state.insights?.hunt;
  const reading = isReading(state);
  const list = [h(Divider, { name: "lower" }), h(LowerCard)];
  const cssClasses = [
    reading && "reading",
    facts.longTexts && "has-long-texts",
    facts.pictures && "has-pictures",
    facts.photos && "has-photos",
    mode.kind === "audit" && "auditing",
  ];
  const className = cssClasses.filter(Boolean).join(" ");
  return h(
    ".root",
    { className },
    h(Header),
    h(Alerts),
    h(
      "main#page-label.page",
      { hidden: state.page !== "label" },
      h(
        "aside.column",
        h(ClassesCard),
        hunt && h(HuntCard, { hunt }),
        h(ProgressCard),
        isOwner(state) && h(ModelCard),
      ),
      h(Divider, { name: "left" }),
      h(
        ".column.middle",
        { className: mode.kind === "screenful" ? "checking" : "" },
        h(SearchBar),
        h(reading ? SampleCard : MapCard),
        (!reading || isFiltering(state.query)) && list,
        mode.kind === "screenful" && h(ScreenCard, { screen: mode.screen }),
      ),
      h(Divider, { name: "right" }),
      h("aside.column", h(reading ? MapCard : SampleCard), h(QueueCard)),
      mode.kind === "audit" && h(AuditCard, { audit: mode.audit }),
    ),
    isOwner(state) && h(DataPage, { page, hidden: state.page !== "data" }),
    state.page === "graph" && h(GraphCards, { className }),
    h(Dialogs),
    h(Toast),
  );
}
