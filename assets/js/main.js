// Starts the page's parts once Dash has drawn the layout.

import { startClassList } from "./class_list.js";
import { startDataPage } from "./data_page.js";
import { byId, pause } from "./dom.js";
import { startExporting } from "./exporting.js";
import { startFeed } from "./feed.js";
import { startKeys } from "./keys.js";
import { startLabeling } from "./labeling.js";
import { startMap } from "./map.js";
import { startOutbox } from "./outbox.js";
import { startPages } from "./pages.js";
import { startQueue } from "./queue.js";
import { startSamplePanel } from "./sample_panel.js";
import { state } from "./state.js";
import { startStatus } from "./status.js";

while (!byId("shell")) await pause(10);
state.facts = JSON.parse(byId("shell").dataset.facts);
startDataPage();
startPages();
if (state.facts) {
  document.body.classList.toggle("has-pictures", state.facts.pictures);
  document.body.classList.toggle("has-texts", state.facts.texts);
  startLabeling();
  startQueue();
  startKeys();
  startStatus();
  startExporting();
  startClassList();
  startSamplePanel();
  startMap();
  startOutbox();
  startFeed();
}
