// Mounts the page once Dash has drawn its frame.

import { linkDashPages } from "./effects/dash.js";
import { askLibrary, causeOf, pause, request } from "./effects/requests.js";
import { mount } from "./mount.js";
import { DataPage } from "./views/data_page.js";
import { Brand } from "./views/header.js";
import { h, render } from "./views/react.js";

while (!document.getElementById("app")) await pause(10);
const element = /** @type {HTMLElement} */ (document.getElementById("app"));
const common = JSON.parse(element.dataset.facts ?? "{}");
let facts = null;
let failure = "";
try {
  facts = await (common.annotator
    ? request(`api/${common.annotator.uid}/facts`, undefined, 600000).then((reply) => reply.json())
    : askLibrary(`facts${location.search}`));
} catch (error) {
  failure = causeOf(error);
}

export const mounted = new AbortController();
export const page = facts && mount(element, { ...facts, ...common }, mounted.signal);
if (page) linkDashPages(page);
else {
  const content = common.annotator
    ? h("#alerts", { role: "alert" }, h("p", failure))
    : h(DataPage, { problem: failure });
  render(element, h(".root", h("header", h(Brand)), content));
}
