// The tabs of the Up next card, the queue's strategy, and the pairs of classes that are still mixed.

import { byId, element, fill, number, press, refill } from "./dom.js";
import { tryStorage } from "./identity.js";
import { swatch } from "./previews.js";
import { startAfresh } from "./queue.js";
import { classById, emit, on, state } from "./state.js";

const STRATEGIES = {
  influence: "Doubt and influence",
  margin: "Smallest margin",
  entropy: "Highest entropy",
  random: "Random",
};

const storageKey = () => `jgcviz:asking:${state.facts.uid}`;
const keepChoice = () => tryStorage(() => sessionStorage.setItem(storageKey(), JSON.stringify({ strategy: state.strategy, pair: state.pair })));

export function startQueueCard() {
  Object.assign(state, tryStorage(() => JSON.parse(sessionStorage.getItem(storageKey()))));
  const strategy = element("select", { id: "strategy" }, Object.entries(STRATEGIES).map(([value, text]) => element("option", { value }, text)));
  strategy.value = state.strategy;
  strategy.onchange = () => {
    state.strategy = strategy.value;
    keepChoice();
    strategy.blur(); // the next digit is meant as a label
    startAfresh();
  };
  fill(byId("queue-order"), element("label.hint", { htmlFor: "strategy" }, "Ask by"), strategy);
  for (const tab of byId("queue-tabs").children) tab.onclick = () => showTab(tab.dataset.pane);
  showTab("up-next");
  on("insights", drawPairs);
  on("frame", () => (state.pair?.every(classById) === false ? keepTo(null) : drawFocus()));
}

function showTab(pane) {
  const tabs = byId("queue-tabs").children;
  press(tabs, (tab) => tab.dataset.pane === pane);
  for (const tab of tabs) byId(tab.dataset.pane).hidden = tab.dataset.pane !== pane;
}

function keepTo(pair) {
  state.pair = pair;
  keepChoice();
  if (pair) showTab("up-next");
  drawFocus();
  emit("view");
  startAfresh();
}

const named = (one) => element("span.name", {}, swatch(one), " ", one.name);

function drawFocus() {
  const pair = state.pair?.map(classById);
  byId("pair-focus").hidden = !pair;
  refill(byId("pair-focus"), pair?.map(({ name }) => name) ?? null, () => pair && ["Only", named(pair[0]), "and", named(pair[1]), element("button", { onclick: () => keepTo(null) }, "Show all classes")]);
}

function drawPairs() {
  const pairs = state.insights.pairs.filter(({ classes }) => classes.every(classById));
  const row = ({ classes, close_calls: count }) => {
    const button = element("button.pair", { title: "Keep the queue and the map to this pair" }, classes.map(classById).map(named));
    return element("tr", { onclick: () => keepTo(classes) }, element("td", {}, button), element("td", {}, number(count)));
  };
  refill(byId("pairs"), [pairs, state.labels.classes.map(({ name }) => name)], () =>
    pairs.length
      ? element("table", {}, element("tr", {}, element("th", {}, "Still mixed"), element("th", {}, "Close calls")), pairs.map(row))
      : element("p.hint", {}, "No two classes are mixed."),
  );
}
