// The controls of the study's moving map.
// Plotly's own take no keys, and would be saved with the picture.

import { record } from "./recording.js";
import { plotOf } from "./saving.js";

const MOVE = 900; // milliseconds
const REST = 600; // milliseconds

/** @param {Film} film */
export function mountFilm(film) {
  const { frames } = film;
  const button = (/** @type {string} */ textContent) =>
    Object.assign(document.createElement("button"), { textContent });
  const play = button("Play");
  const save = button("Save the film");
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
    // It rejects when the next move interrupts it.
    Plotly.animate(plot(), frame, timing).catch(() => {});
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

  play.onclick = ({ detail }) => {
    if (detail > 1) return; // a double click counts once
    run(play.textContent === "Play" ? 0 : undefined);
  };
  slider.oninput = () => {
    run();
    show(slider.valueAsNumber);
  };
  save.onclick = async () => {
    save.disabled = true;
    save.textContent = "Recording…";
    try {
      await record(film, plot(), MOVE, REST);
    } finally {
      save.disabled = false;
      save.textContent = "Save the film";
    }
  };
  slider.ariaValueText = frames[0].name;
  document.querySelector(".film-controls")?.replaceChildren(play, slider, save);
}
