// Records the study's moving map as a video. Plotly draws too slowly for that, so a canvas stands in.

const [WIDTH, HEIGHT, SIDE, EDGE] = [1280, 720, 660, 30];
const INK = "#1c2230";
const FORMATS = { "video/mp4;codecs=avc1": "mp4", "video/webm": "webm" };
/**
 * The corners of each symbol, and the turn of the first.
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
  const recorded = new Promise(
    (resolve) => (recorder.ondataavailable = ({ data }) => resolve(data)),
  );
  recorder.start();
  const [began, step] = [performance.now(), move + 2 * rest];
  for (let time = 0; time < film.frames.length * step; time = performance.now() - began) {
    const at = Math.floor(time / step);
    paintFrame(
      pen,
      film,
      plot,
      at,
      (1 - Math.cos(Math.PI * Math.min(1, (time % step) / move))) / 2,
    );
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
function paintFrame(pen, { frames, colours, names }, plot, at, share) {
  const [now, before, text] = [frames[at], frames[Math.max(0, at - 1)], SIDE + 2 * EDGE + 20];
  pen.fillStyle = "white";
  pen.fillRect(0, 0, WIDTH, HEIGHT);
  const [[left, right], [bottom, top]] = [plot.layout.xaxis.range, plot.layout.yaxis.range];
  const [[dots, rings], [from]] = [now.traces, before.traces];
  const { color, symbol } = dots.marker;
  for (const [turn, dot] of [...dots.x.keys(), ...rings.ids.map(Number)].entries()) {
    const [x, y] = [
      from.x[dot] + share * (dots.x[dot] - from.x[dot]),
      from.y[dot] + share * (dots.y[dot] - from.y[dot]),
    ];
    const place = [
      EDGE + (SIDE * (x - left)) / (right - left),
      EDGE + (SIDE * (top - y)) / (top - bottom),
    ];
    const isRing = turn >= dots.x.length;
    paintDot(
      pen,
      place,
      isRing ? 6 : 3.5,
      colours[color[dot]],
      typeof symbol === "string" ? symbol : symbol[dot],
      isRing,
    );
  }
  /** @type {(words: string, size: number, x: number, y: number) => void} */
  const write = (words, size, x, y) =>
    Object.assign(pen, {
      fillStyle: INK,
      font: `${size}px system-ui, sans-serif`,
      textBaseline: "middle",
    }).fillText(words, x, y, WIDTH - EDGE - x);
  write(now.name, 36, text, 60);
  write(now.figures, 22, text, 104);
  const line = Math.min(30, 540 / (names.length + 1));
  [...names, "labeled"].forEach((name, row) => {
    const marker = plot.data[now.traces.length + row].marker;
    paintDot(
      pen,
      [text + 8, 160 + row * line],
      line / 4,
      marker?.color ?? INK,
      marker?.symbol ?? "",
      row === names.length,
    );
    write(name.slice(0, 60), 0.66 * line, text + 26, 160 + row * line);
  });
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
  Object.assign(pen, { fillStyle: colour, strokeStyle: INK, lineWidth: 1.5 }).fill();
  if (isRing) pen.stroke();
}
