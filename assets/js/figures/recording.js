// Records the study's moving map as a video, on a canvas, because Plotly draws too slowly.

const WIDTH = 1280;
const HEIGHT = 720;
const SIDE = 660; // of the map
const EDGE = 30;
const TEXT_LEFT = SIDE + 2 * EDGE + 20;
const INK = "#1c2230";
const FORMATS = { "video/mp4;codecs=avc1": "mp4", "video/webm": "webm" };
/**
 * The corners of each symbol, and the angle of the first in turns.
 * @type {Record<string, number[]>}
 */
const POLYGONS = { square: [4, 0.125], "triangle-up": [3, -0.25], diamond: [4, 0] };

/**
 * It takes as long as the film does.
 * @type {(film: Film, plot: Plot, move: number, rest: number) => Promise<void>}
 */
export async function record(film, plot, move, rest) {
  const canvas = Object.assign(document.createElement("canvas"), { width: WIDTH, height: HEIGHT });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const [mimeType, ending] = Object.entries(FORMATS).find(([type]) =>
    MediaRecorder.isTypeSupported(type),
  ) ?? ["", "webm"];
  const recorder = new MediaRecorder(canvas.captureStream(), { mimeType, videoBitsPerSecond: 8e6 });
  const recorded = new Promise((resolve) => {
    recorder.ondataavailable = ({ data }) => resolve(data);
  });
  recorder.start();
  const began = performance.now();
  const step = move + 2 * rest;
  for (let time = 0; time < film.frames.length * step; time = performance.now() - began) {
    const at = Math.floor(time / step);
    const progress = Math.min(1, (time % step) / move);
    paintFrame(pen, film, plot, at, (1 - Math.cos(Math.PI * progress)) / 2);
    await new Promise((resolve) => setTimeout(resolve, 30));
  }
  recorder.stop();
  const link = Object.assign(document.createElement("a"), {
    href: URL.createObjectURL(await recorded),
    download: `study-film.${ending}`,
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

/**
 * `share` is how far the points have come from the frame before.
 * @type {(pen: CanvasRenderingContext2D, film: Film, plot: Plot, at: number, share: number) =>
 *   void}
 */
function paintFrame(pen, film, plot, at, share) {
  const { frames, colours } = film;
  pen.fillStyle = "white";
  pen.fillRect(0, 0, WIDTH, HEIGHT);
  const [left, right] = plot.layout.xaxis.range;
  const [bottom, top] = plot.layout.yaxis.range;
  const [dots, rings] = frames[at].traces;
  const [from] = frames[Math.max(0, at - 1)].traces;
  const { color, symbol } = dots.marker;

  /** @type {(dot: number, isRing: boolean) => void} */
  function paintPoint(dot, isRing) {
    const x = from.x[dot] + share * (dots.x[dot] - from.x[dot]);
    const y = from.y[dot] + share * (dots.y[dot] - from.y[dot]);
    const place = [
      EDGE + (SIDE * (x - left)) / (right - left),
      EDGE + (SIDE * (top - y)) / (top - bottom),
    ];
    const shape = typeof symbol === "string" ? symbol : symbol[dot];
    paintDot(pen, place, isRing ? 6 : 3.5, colours[color[dot]], shape, isRing);
  }

  for (const dot of dots.x.keys()) paintPoint(dot, false);
  for (const id of rings.ids) paintPoint(Number(id), true);
  paintLegend(pen, film.names, plot, frames[at]);
}

/**
 * @type {(pen: CanvasRenderingContext2D, names: string[], plot: Plot, frame: FilmFrame) => void}
 */
function paintLegend(pen, names, plot, frame) {
  /** @type {(words: string, size: number, x: number, y: number) => void} */
  function write(words, size, x, y) {
    pen.fillStyle = INK;
    pen.font = `${size}px system-ui, sans-serif`;
    pen.textBaseline = "middle";
    pen.fillText(words, x, y, WIDTH - EDGE - x);
  }

  write(frame.name, 36, TEXT_LEFT, 60);
  write(frame.figures, 22, TEXT_LEFT, 104);
  const line = Math.min(30, 540 / (names.length + 1));
  for (const [row, name] of [...names, "labeled"].entries()) {
    const { color = INK, symbol = "" } = plot.data[frame.traces.length + row].marker ?? {};
    const y = 160 + row * line;
    paintDot(pen, [TEXT_LEFT + 8, y], line / 4, color, symbol, row === names.length);
    write(name.slice(0, 60), 0.66 * line, TEXT_LEFT + 26, y);
  }
}

/**
 * @type {(pen: CanvasRenderingContext2D, place: number[], radius: number, colour: string, symbol:
 *   string, isRing: boolean) => void}
 */
function paintDot(pen, [x, y], radius, colour, symbol, isRing) {
  const [corners, first] = POLYGONS[symbol] ?? [0, 0];
  pen.beginPath();
  if (!corners) pen.arc(x, y, radius, 0, 2 * Math.PI);
  for (let corner = 0; corner < corners; corner++) {
    const angle = 2 * Math.PI * (first + corner / corners);
    pen.lineTo(x + 1.25 * radius * Math.cos(angle), y + 1.25 * radius * Math.sin(angle));
  }
  pen.closePath();
  pen.fillStyle = colour;
  pen.strokeStyle = INK;
  pen.lineWidth = 1.5;
  pen.fill();
  if (isRing) pen.stroke();
}
