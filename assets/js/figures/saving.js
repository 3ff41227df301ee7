// The buttons that save a figure as a picture.

/** @type {(id: string) => Plot | null} */
export const plotOf = (id) =>
  document.querySelector(`#${id}.js-plotly-plot, #${id} .js-plotly-plot`);

/** @type {(say: (text: string) => void, signal?: AbortSignal) => void} */
export function saveOnClick(say, signal) {
  /** @param {MouseEvent} click */
  function save({ target, detail }) {
    const { save, format, name } = /** @type {HTMLElement} */ (target).dataset;
    if (!save || detail > 1) return;
    const plot = plotOf(save);
    if (!plot?.layout.meta?.saved) return say("There is no figure to save yet.");
    const { meta, ...layout } = plot.layout;
    const saved = { ...layout, ...meta.saved, autosize: false };
    Plotly.downloadImage(
      { data: plot.data, layout: saved },
      { format, filename: name, width: null, height: null, scale: format === "png" ? 3 : 1 },
    );
  }
  addEventListener("click", save, { signal });
}
