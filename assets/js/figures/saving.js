// The buttons that save a figure as a picture.

/** @type {(id: string) => Plot | null} */
export const plotOf = (id) =>
  document.querySelector(`#${id}.js-plotly-plot, #${id} .js-plotly-plot`);

const OUTDATED = "#study-outdated:not([hidden])";

/**
 * An axis keeps what the saved layout does not set, such as its zoom.
 * @type {(layout: Record<string, unknown>, saved: Saved) => Saved}
 */
function merged(layout, saved) {
  const axes = Object.keys(saved)
    .filter((name) => /^[xy]axis/.test(name))
    .map((name) => [name, Object.assign({}, layout[name], saved[name])]);
  return { ...layout, ...saved, ...Object.fromEntries(axes) };
}

/**
 * What the file's title would leave unsaid.
 * @type {(plot: Plot) => string | undefined}
 */
function caveatOf(plot) {
  if (plot.closest("#study-board")) {
    return document.querySelector(OUTDATED) ? "out of date" : undefined;
  }
  const size = plot.closest("#graph-frame") && plot.layout.meta?.names?.length;
  if (!size) return undefined;
  const ranges = [plot.layout.xaxis.range, plot.layout.yaxis.range];
  const isPart = ranges.some(([from, to]) => Math.abs(to - from) < size - 1);
  return isPart ? "zoomed in" : undefined;
}

/** @type {(say: (text: string) => void, signal?: AbortSignal) => void} */
export function saveOnClick(say, signal) {
  /** @param {MouseEvent} click */
  function save({ target, detail }) {
    const { save, format, name } = /** @type {HTMLElement} */ (target).dataset;
    if (!save || detail > 1) return;
    const plot = plotOf(save);
    if (!plot?.layout.meta?.saved) return say("There is no figure to save yet.");
    const { meta, ...layout } = plot.layout;
    const saved = { ...merged(layout, plot.layout.meta.saved), autosize: false };
    const caveat = caveatOf(plot);
    if (caveat && saved.title) {
      saved.title = { ...saved.title, text: `${saved.title.text} (${caveat})` };
    }
    Plotly.downloadImage(
      { data: plot.data, layout: saved },
      { format, filename: name, width: null, height: null, scale: format === "png" ? 3 : 1 },
    );
  }
  addEventListener("click", save, { signal });
}
