// What the scripts use of Plotly, and of the `meta` that `jgcviz/web/figures` gives a layout.

type Marker = { color: number[]; symbol: string | string[]; size: number };
type Dots = { x: number[]; y: number[]; ids: string[]; marker: Marker };
type FilmFrame = { name: string; figures: string; title: object; traces: Dots[] };
type Film = { frames: FilmFrame[]; colours: string[]; names: string[] };
/** `focus` is the row that was asked for by its id. `captions` are the panels'. */
type HeatmapsMeta = {
  rows: number[] | null;
  names: string[];
  captions: string[];
  focus: number | null;
};
type Saved = { title?: { text: string } } & Record<string, unknown>;
type Plot = HTMLElement & {
  data: { z?: unknown; marker?: { color: string; symbol?: string } }[];
  calcdata: { z: number[][] }[][];
  layout: {
    meta?: { saved?: Saved } & Film & HeatmapsMeta;
    uirevision?: string;
    xaxis: { range: number[] };
    yaxis: { range: number[] };
  };
  on(
    name: string,
    listener: (event?: { points?: { x: number; y: number; curveNumber: number }[] }) => void,
  ): void;
};

declare const Plotly: {
  downloadImage(figure: object, options: object): void;
  animate(plot: Plot, frame: object, timing: object): Promise<unknown>;
  relayout(plot: Plot, changes: object): Promise<unknown>;
  Plots: { resize(plot: Element): void };
  Fx: { hover(plot: Plot, at: object, subplot?: string): void; unhover(plot: Plot): void };
};
