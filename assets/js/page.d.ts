// The page's state, and the events that change it.

type Group = { class: number | null; name: string | null; rows: number[] };
/**
 * `step` is what an action does to an audit, and `turns` the number of the action that it undoes or
 * redoes.
 */
type Deed = {
  kind: string;
  name?: string;
  groups?: Group[];
  reviewed?: boolean;
  step?: { row: number; done: boolean };
  turns?: number;
} & Record<string, unknown>;
type Action = Deed & { client: string; seq: number; author: string; revision?: number };
type Step = Deed & { seq?: number; selection: Selected; screen?: Screenful };
type Selected = {
  rows: number[];
  why?: string;
  from?: "review" | "graph" | "list";
  seeking?: number;
  second?: boolean;
};
type Asking = { strategy: string; pair: number[] | null; seeking?: number };
type Condition = {
  field: string;
  values?: (string | number | null)[];
  low?: string;
  high?: string;
};
type Query = { text: string; like: number[]; where: Condition[] };
/** A tile with no class is left out. `seen` are the rows that have been on screen. */
type Screenful = { tiles: { row: number; one: Named | null; predicted: string }[]; seen: number[] };
type Question =
  | {
      kind:
        | "pick"
        | "keys"
        | "author"
        | "audit"
        | "endAudit"
        | "export"
        | "filter"
        | "zoom"
        | "team"
        | "results";
    }
  | { kind: "edit"; one: LabelClass }
  | { kind: "merge"; one: LabelClass; name: string }
  | { kind: "overwrite"; one: Named | null; others: number[] };

/** The parts that no rule of the reducer depends on being changed in step. */
interface Settable {
  facts: Facts;
  client: string;
  seq: number;
  page: string;
  offline: string | null;
  marking: { space: string; border: number; weak: boolean };
  explaining: boolean;
  dialog: Question | null;
  toast: { text: string } | null;
  card: Card | null;
  why: Explanation | null;
  heatmaps: Heatmaps | null;
  form: ModelForm | null;
  lower: string;
  sort: string | null;
  found: { query: Query; rows: Uint32Array; isPartial?: boolean; failure?: string } | null;
  colourBy: string;
  colours: Colours | null;
  clusters: Cluster[] | null;
}

interface State extends Settable {
  author: string;
  status: Status | null;
  labels: Labels | null;
  points: Points | null;
  insights: Insights | null;
  /** Actions that no frame reflects yet. Those with a revision are saved. */
  pending: Action[];
  unsaved: string | null;
  acknowledged: number;
  done: Step[];
  undone: Step[];
  selection: Selected;
  /** The row that the sample card has reported to be on screen. */
  shown: number | null;
  asking: Asking;
  offers: Offer[];
  skipped: number[];
  wanting: boolean;
  exhausted: boolean;
  /** The audit that this tab is in. Nothing may hint at a prediction meanwhile. */
  course: Course | null;
  query: Query;
  /** `aside` are the rows that were left out of earlier screens. */
  checking: { screen: Screenful | null; aside: number[] } | null;
}

interface Events {
  set: Partial<Settable>;
  say: string;
  author: string;
  select: Selected;
  shown: number;
  key: number;
  label: Named | null;
  overwrite: number[];
  pick: undefined;
  accept: undefined;
  skip: undefined;
  act: Deed;
  shareTwice: number;
  aim: number;
  undo: undefined;
  redo: undefined;
  moveOn: undefined;
  restoreSkipped: undefined;
  ask: Partial<Asking>;
  audit: Course | null;
  filter: Query;
  check: boolean;
  seen: number;
  move: number;
  zoom: undefined;
  similar: undefined;
  adopted: Action[];
  delivered: { results: Result[]; error?: string };
  frame: { status: Status; labels?: Labels; points?: Points };
  offered: { offers: Offer[]; asking: Asking; skipped: number[] };
  insights: Insights;
}

type Handlers<Names extends keyof Events> = {
  [Name in Names]: (state: State, detail: Events[Name]) => State;
};
type Dispatch = <Name extends keyof Events>(name: Name, detail?: Events[Name]) => void;
type Store = { state: State; dispatch: Dispatch; subscribe(listener: () => void): () => void };
type Page = Store & {
  signal: AbortSignal;
  previews: import("./effects/previews.js").Previews;
  viewport: import("./map/viewport.js").Viewport;
};
type SetReading = (options: Reading) => void;
type Select<Value> = (state: State) => Value;
type View<Props = object> = (props: Props & { children?: React.ReactNode }) => React.ReactNode;
type Attributes = Omit<React.AllHTMLAttributes<HTMLInputElement>, "style"> & {
  key?: React.Key;
  ref?: unknown;
  style?: object;
} & {
  [data: `data-${string}`]: unknown;
};
type Build = {
  (tag: string, attributes: Attributes, ...children: React.ReactNode[]): React.ReactElement;
  (tag: string | View, ...children: React.ReactNode[]): React.ReactElement;
  <Props>(
    view: View<Props>,
    props: Props & { key?: React.Key },
    ...children: React.ReactNode[]
  ): React.ReactElement;
};

declare const dash_clientside: { set_props(id: string, props: object): void };
