// What the scripts use of Plotly, and of the `meta` that `jgcviz/web/figures` gives a layout.

type Marker = { color: number[]; symbol: string | string[]; size: number };
type Dots = { x: number[]; y: number[]; ids: string[]; marker: Marker };
type FilmFrame = { name: string; figures: string; title: object; traces: Dots[] };
type Film = { frames: FilmFrame[]; colours: string[]; names: string[] };
/** `focus` is the row that was asked for by its id. */
type HeatmapsMeta = { rows: number[] | null; focus: number | null; fit: number };
type Plot = HTMLElement & {
  data: { z?: unknown; marker?: { color: string; symbol?: string } }[];
  calcdata: { z: number[][] }[][];
  layout: {
    meta?: { saved?: object } & Film & HeatmapsMeta;
    xaxis: { range: number[] };
    yaxis: { range: number[] };
  };
  on(
    name: string,
    listener: (event: { points: { x: number; y: number; z: number }[] }) => void,
  ): void;
};

declare const Plotly: {
  downloadImage(figure: object, options: object): void;
  animate(plot: Plot, frame: object, timing: object): Promise<unknown>;
  Plots: { resize(plot: Element): void };
  Fx: { hover(plot: Plot, at: object, subplot?: string): void };
};
