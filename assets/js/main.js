// Starts the page's parts once Dash has drawn the layout.

import { startAudit } from "./audit.js";
import { startAuditPanel } from "./audit_panel.js";
import { startChurnChart } from "./churn_chart.js";
import { startAuthor } from "./author.js";
import { startClassList } from "./class_list.js";
import { startDataPage } from "./data_page.js";
import { byId, pause } from "./dom.js";
import { startExplanation } from "./explanation.js";
import { startExporting } from "./exporting.js";
import { startFeed } from "./feed.js";
import { startInsights } from "./insights.js";
import { startGraphPage } from "./graph_page.js";
import { startKeys } from "./keys.js";
import { startLabeling } from "./labeling.js";
import { startMap } from "./map.js";
import { startModelPanel } from "./model_panel.js";
import { startOutbox } from "./outbox.js";
import { loadFiguresSoon, startPages } from "./pages.js";
import { startQueue } from "./queue.js";
import { startQueueCard } from "./queue_card.js";
import { startReview } from "./review.js";
import { startSamplePanel } from "./sample_panel.js";
import { startSaving } from "./saving.js";
import { state } from "./state.js";
import { startStatus } from "./status.js";

while (!byId("shell")) await pause(10);
state.facts = JSON.parse(byId("shell").dataset.facts);
startDataPage();
startSaving();
startPages();
if (state.facts) {
  document.body.classList.toggle("has-pictures", state.facts.pictures);
  document.body.classList.toggle("has-texts", state.facts.texts);
  startAuthor();
  startLabeling();
  startQueue();
  startKeys();
  startStatus();
  startExporting();
  startClassList();
  startSamplePanel();
  startMap();
  startExplanation();
  startGraphPage();
  startQueueCard();
  startReview();
  startModelPanel();
  startChurnChart();
  startAudit();
  startAuditPanel();
  startInsights();
  startOutbox();
  startFeed();
  loadFiguresSoon();
}
