// Starts the controls of a study's saved report, which holds this folder's scripts as one.

import { mountFilm } from "./film.js";
import { plotOf, saveOnClick } from "./saving.js";

saveOnClick(alert);
mountFilm(/** @type {Film} */ (plotOf("study-film")?.layout.meta));
for (const plot of document.querySelectorAll(".js-plotly-plot")) {
  if (plot.clientWidth) Plotly.Plots.resize(plot);
}
