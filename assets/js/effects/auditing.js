// Starting an audit, and taking the next step towards the target.

import { EVERYTHING } from "../state/address.js";
import { freshReport, isCheckingTarget } from "../state/selectors.js";
import { delivered } from "./outbox.js";
import { call, causeOf, Refusal } from "./requests.js";
import { watch } from "./store.js";

const DUE = { ...EVERYTHING, where: [{ field: "@next", values: ["yes"] }] };

/**
 * With no size, it is the draw that the target needs.
 * @type {(page: Page, size?: number) => Promise<void>}
 */
export async function startAudit(page, size) {
  const { dispatch } = page;
  dispatch("set", { isFreezing: true });
  dispatch("select", { rows: [] }); // a key must not label while the labels are being frozen
  try {
    if (!(await delivered(page))) throw new Refusal("Some labels are not saved yet.");
    dispatch("audit", await call(page.state, size ? "audit" : "audit/next", { size }));
  } catch (error) {
    dispatch("say", causeOf(error));
    dispatch("moveOn");
  }
  dispatch("set", { isFreezing: false });
}

/** @type {(page: Page, step: NextStep) => void} */
export function takeStep(page, { draws }) {
  if (draws) return void startAudit(page);
  page.dispatch("audit", null);
  page.dispatch("filter", DUE);
}

/** @type {(page: Page, target: number) => Promise<void>} */
export async function aimAt(page, target) {
  page.dispatch("setTarget", target);
  try {
    if (!(await delivered(page))) return;
    /** @type {Insights} */
    const insights = await call(page.state, "insights");
    page.dispatch("insights", insights);
    if (insights.step) takeStep(page, insights.step);
  } catch (error) {
    page.dispatch("say", causeOf(error));
  }
}

/**
 * Once the target is proven, its filter would leave a faded map and an empty list.
 * @param {Page} page
 */
export function endChecks(page) {
  /** @type {Select<boolean>} */
  const isOver = (state) =>
    isCheckingTarget(state) &&
    state.mode.kind !== "screenful" &&
    Boolean(state.insights?.target && !state.insights.step && freshReport(state));
  watch(page, isOver, (over) => {
    if (!over) return;
    page.dispatch("filter", EVERYTHING);
    page.dispatch("say", "Nothing is left to check for your target.");
  });
}
