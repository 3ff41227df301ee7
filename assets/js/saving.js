// Saves a figure when one of its PNG or SVG buttons is clicked.

import { toast } from "./dialogs.js";
import { byId } from "./dom.js";

export function startSaving() {
  addEventListener("click", ({ target }) => {
    const { save, format, name } = target.closest("[data-save]")?.dataset ?? {};
    if (!save) return;
    const plot = byId(save)?.querySelector(".js-plotly-plot");
    if (!plot?.data?.length) return toast("There is no figure to save yet.");
    const size = { width: plot.clientWidth, height: plot.clientHeight, scale: format === "png" ? 3 : 1 };
    Plotly.downloadImage(plot, { format, filename: name, ...size });
  });
}
