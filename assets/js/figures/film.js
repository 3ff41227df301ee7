// The controls of the study's moving map. Plotly's own take no keys, and would be saved with the picture.

import { record } from "./recording.js";
import { plotOf } from "./saving.js";

const [MOVE, REST] = [900, 600]; // milliseconds

/** @param {Film} film */
export function mountFilm(film) {
  const { frames } = film;
  const button = (/** @type {string} */ textContent) =>
    Object.assign(document.createElement("button"), { textContent });
  const [play, save] = [button("Play"), button("Save the film")];
  const slider = Object.assign(document.createElement("input"), {
    type: "range",
    max: frames.length - 1,
    value: 0,
    ariaLabel: "Label count",
  });
  const plot = () => /** @type {Plot} */ (plotOf("study-film"));
  let timer = 0;

  /** @param {number} at */
  function show(at) {
    Object.assign(slider, { value: at, ariaValueText: frames[at].name });
    const frame = {
      data: structuredClone(frames[at].traces),
      traces: [0, 1],
      layout: { annotations: [frames[at].title] },
    };
    const timing = {
      mode: "immediate",
      frame: { duration: MOVE },
      transition: { duration: MOVE, easing: "cubic-in-out" },
    };
    Plotly.animate(plot(), frame, timing).catch(() => {}); // it rejects when the next move interrupts it
  }

  /**
   * With no frame, it stops.
   * @param {number} [at]
   */
  function run(at = frames.length) {
    clearTimeout(timer);
    const goesOn = at < frames.length && slider.isConnected;
    play.textContent = goesOn ? "Stop" : "Play";
    if (!goesOn) return;
    show(at);
    timer = setTimeout(run, MOVE + REST, at + 1);
  }

  play.onclick = ({ detail }) => detail > 1 || run(play.textContent === "Play" ? 0 : undefined);
  slider.oninput = () => [run(), show(slider.valueAsNumber)];
  save.onclick = async () => {
    Object.assign(save, { disabled: true, textContent: "Recording…" });
    await record(film, plot(), MOVE, REST).finally(() =>
      Object.assign(save, { disabled: false, textContent: "Save the film" }),
    );
  };
  slider.ariaValueText = frames[0].name;
  document.querySelector(".film-controls")?.replaceChildren(play, slider, save);
}
