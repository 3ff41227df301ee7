// Starts the controls of a study's saved report. `study_page/report.py` joins this folder's scripts
// into one and drops their import lines, so each import must fit one line.

import { mountFilm } from "./film.js";
import { plotOf, saveOnClick } from "./saving.js";

saveOnClick(alert);
mountFilm(/** @type {Film} */ (plotOf("study-film")?.layout.meta));
for (const plot of document.querySelectorAll(".js-plotly-plot")) {
  if (plot.clientWidth) Plotly.Plots.resize(plot);
}
