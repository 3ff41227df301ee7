// The page's state, and the events that change it.

/** The second part is the same for every project, and comes with the page's frame. */
type Facts = ProjectFacts & {
  shared: boolean;
  /** The names at which other machines may reach the server. */
  hosts: string[];
  /** Null for an owner. */
  annotator: { name: string; uid: string } | null;
  palette: string[];
  shades: string[];
  noClassColour: string;
};
/** A class that this page has named has no id until the server has answered. */
type Named = { id: number | null; name: string };
type LabelClass = Named &
  Pick<ServerClass, "colour" | "key" | "human" | "assigned"> &
  Partial<Omit<ServerClass, "id">>;
/** The samples that an audit drew. */
type AuditDraw = Pick<OpenAudit, "id" | "rows">;
type Setting = Parameter["value"];
/** A model's name and settings. */
type Spec = ModelForm["spec"] & { views_off?: string[] };
/** How dropped files are to be read. */
type Reading = { roles?: Record<string, string> } & Record<string, unknown>;
/** The map, with an entry a point in each array. `classOf` holds indices into `classes`. */
type Points = {
  stamp: string;
  shown: string;
  classes: LabelClass[];
  indexOfRow: Map<number, number>;
  rows: Uint32Array;
  x: Float32Array;
  y: Float32Array;
  classOf: Uint16Array;
  confidence: Uint8Array;
  marks: Uint8Array;
  tags?: TagBits;
};
/** For each point, `bytes` with a bit for each of the tags `ids`. */
type TagBits = { ids: number[]; bytes: number; has: Uint8Array; answered: Uint8Array };
/** The classes of all samples, by row, for lists that go beyond the map. `classOf` holds ids. */
type EveryRow = Pick<Points, "classOf" | "confidence" | "marks" | "tags"> & {
  revision: number;
  /** By class id. */
  counts: Uint32Array;
};
/** `withWords` of the rows have the searched words, and `idRow` has them as its id. */
type Found = {
  query: Query;
  rows: Uint32Array;
  withWords?: number;
  idRow?: number;
  isPartial?: boolean;
  failure?: string;
};
/** `at` is when somebody else's change was first shown. */
type KeyChange = { key: number; was: string; name: string; at: number };

/** `rows` lacks the samples that are hidden from this person, and `count` includes them. */
type ConfusionCell = {
  predicted: number;
  answer: number;
  rows: number[];
  count: number;
  words: string[];
};

type GroupClass = { class: number | null; name: string | null };
/** It has a class, or tags that are `given` and `denied`. With neither, it clears. */
type Group = GroupClass & { rows: number[]; given?: GroupClass[]; denied?: GroupClass[] };
/**
 * A change to the project, for the server's log. An event, by contrast, changes the page's state.
 * Released pages have left these in browsers' outboxes, so no field may be renamed.
 */
type Action = {
  kind: string;
  name?: string;
  description?: string;
  group?: string;
  /** The ids of the classes that join a group, and of those that leave it. */
  members?: number[];
  dropped?: number[];
  parts?: NamedPart[];
  into?: number | null;
  groups?: Group[];
  reviewed?: boolean;
  /** The audited row that this answers, or opens again. */
  step?: { row: number; done: boolean };
  /** The `seq` of the action that this undoes or redoes. */
  turns?: number;
  /** The action that this turns was refused. */
  isMoot?: boolean;
} & Record<string, unknown>;
/** `rows` are typical of it. */
type NamedPart = { name: string; rows: number[] };
/** It has a revision once the server has saved it. */
type NumberedAction = Action & { client: string; seq: number; author: string; revision?: number };
type Place = { selection: Selected; mode: Mode };
/**
 * An action, and what was on screen before it. One that is never sent, as a skip, has no `seq`.
 * Redo leads to the place `after` it, or else moves on.
 */
type UndoStep = Place & { action: Action; seq?: number; after?: Place };

/** Why a sample was suggested. */
type Grounds = Partial<Pick<Offer, "why" | "reason" | "classes">>;
/** `seeking` is the class that was being hunted. It `isPicked` if the person chose it. */
type Selected = Grounds & {
  rows: number[];
  seeking?: number;
  isPicked?: boolean;
  ticks?: Ticks;
  /** Of many classes, those that have the place keys, and when they came on screen. */
  likeliest?: { ids: number[]; at: number };
  /** Whether a key denies its tag to these several samples. */
  denies?: boolean;
};
/**
 * The tags that Enter would give one sample, and those that its card lists. They hold still for as
 * long as their `basis` does, and for good once the person has changed one. Undo takes back
 * unsaved changes first.
 */
type Ticks = {
  on: Named[];
  listed: Named[];
  basis: string;
  isFilled: boolean;
  isTouched: boolean;
  isUnsaved?: boolean;
};
type QueueRequest = { strategy: string; pair: number[] | null; seeking?: number };
type Condition = {
  field: string;
  values?: (string | number | null)[];
  low?: string;
  high?: string;
};
type Query = { text: string; like: number[]; where: Condition[] };
/** A tile with no class is left out, and a mended one is a label already. */
type ScreenTile = {
  row: number;
  labelClass: Named | null;
  predicted: Named;
  isMended: boolean;
  /** On a tag's screen: whether the tag is denied, now and as it was predicted. */
  lacks?: boolean;
  lacked?: boolean;
};
/** `seen` are the rows that have been on screen, and `revision` is that of the predictions. */
type Screenful = { tiles: ScreenTile[]; seen: number[]; revision: number; grid: Grid };
type Grid = { across: number; down: number };

/** What the person is doing. It decides what a key means, and which sample comes next. */
type Mode =
  /** Nothing is selected, and the queue's next suggestion will be. */
  | { kind: "waiting" }
  /** The selection is a suggestion, or was made by hand. The queue comes next. */
  | { kind: "labeling" }
  /** Someone else has labeled the selected sample, and nothing may hint at its class. */
  | { kind: "secondOpinion" }
  /** The selection was made in the list, which holds still. Its next unlabeled row comes next. */
  | { kind: "list" }
  /** The selected label is in doubt. The review's next entry comes next. */
  | { kind: "review" }
  /** The selection was made on the Graph page's heatmaps, which hold still. */
  | { kind: "graph" }
  /**
   * Keys mend tiles, and Enter labels them all. `leftOut` are rows of earlier screens. It `sorts`
   * the old labels of a class that was split, or else checks the list's predictions.
   */
  | { kind: "screenful"; screen: Screenful | null; leftOut: number[]; tag?: Named; sorts?: Named }
  /** The audit chooses the samples, and nothing may hint at a prediction. */
  | { kind: "audit"; audit: AuditDraw };
type ModeOf<Kind extends Mode["kind"]> = Extract<Mode, { kind: Kind }>;
/** The modes that selecting something can lead to. */
type SelectingMode = "labeling" | "secondOpinion" | "list" | "review" | "graph";

type OpenDialog =
  | { kind: "pick" | "pickToCheck" | "keys" | "author" | "export" | "filter" | "zoom" | "team" }
  | { kind: "audit" | "endAudit" | "results" | "sources" | "rule" | "llm" }
  | { kind: "guideline" | "hunt" | "huntCounts" }
  | { kind: "edit" | "split"; labelClass: LabelClass }
  | { kind: "group"; group: string }
  | { kind: "flag"; row: number }
  | { kind: "merge"; labelClass: LabelClass; into: Named }
  | { kind: "overwrite"; labelClass: Named | null; others: number[] };

/** The parts that can be set directly, because nothing else must change with them. */
interface Settable {
  facts: Facts;
  client: string;
  seq: number;
  page: string;
  /** The window's size. */
  room: { width: number; height: number };
  /** What has the middle of the Label page. */
  layout: string;
  offline: string | null;
  marking: { space: string; border: number; weak: boolean };
  explaining: boolean;
  /** Whether an audit is being started. */
  isFreezing: boolean;
  dialog: OpenDialog | null;
  toast: { text: string } | null;
  card: Card | null;
  why: Explanation | null;
  /** The row for which the server had no explanation. */
  unexplained: number | null;
  heatmaps: Heatmaps | null;
  form: ModelForm | null;
  /** The tab that is open under the map. */
  lower: string;
  found: Found | null;
  everyRow: EveryRow | null;
  keyChanges: KeyChange[];
  colourBy: string;
  colours: (Colours & { field: string }) | null;
  clusters: Cluster[] | null;
  /** Of the split class with that id. */
  sorting: (Sorting & { id: number | null }) | null;
  flags: Flag[];
}

interface State extends Settable {
  mode: Mode;
  author: string;
  status: Status | null;
  labels: Labels | null;
  points: Points | null;
  insights: Insights | null;
  /** Actions that no frame reflects yet. */
  pending: NumberedAction[];
  /** Why the last delivery failed. */
  unsaved: string | null;
  acknowledged: number;
  done: UndoStep[];
  undone: UndoStep[];
  selection: Selected;
  /** The row that the sample card has reported to be on screen. */
  shown: number | null;
  /** When what Enter would confirm came on screen. */
  proposedAt: number;
  /** The class that each key last had. */
  keyClasses: Record<number, Named>;
  queueRequest: QueueRequest;
  offers: Offer[];
  /** Whether the server last had nothing to suggest. */
  isQueueEmpty: boolean;
  skipped: number[];
  query: Query;
  sort: string | null;
}

interface Events {
  set: Partial<Settable>;
  /** A reply about classes, and the person for whom it was asked. */
  loaded: { author: string; parts: Partial<Settable> };
  say: string;
  author: string;
  select: Selected & { mode?: SelectingMode };
  shown: number;
  key: number;
  label: Named | null;
  overwrite: number[];
  pick: undefined;
  /** By its place on the sample's card. */
  tick: number;
  /** A class by its place on the sample's card. */
  place: number;
  split: { labelClass: Named; parts: NamedPart[] };
  sortOldLabels: Named;
  flag: undefined;
  pin: undefined;
  none: undefined;
  deny: boolean | undefined;
  accept: undefined;
  skip: undefined;
  act: Action;
  shareTwice: number;
  shareSpotChecks: number;
  setTarget: number;
  /** With no recall, it has no target. */
  hunt: { sought: number; recall?: number; confidence?: number };
  endHunt: undefined;
  trustImported: boolean;
  trustAnnotators: boolean;
  undo: undefined;
  redo: undefined;
  moveOn: undefined;
  restoreSkipped: undefined;
  requestQueue: Partial<QueueRequest>;
  audit: AuditDraw | null;
  filter: Query;
  sort: string | null;
  /** The rows that are left. */
  drop: number[];
  check: boolean;
  seen: number;
  move: number;
  zoom: undefined;
  similar: undefined;
  adopted: NumberedAction[];
  delivered: { results: Result[]; error?: string };
  frame: { status: Status; labels?: Labels; points?: Points };
  offered: { offers: Offer[]; queueRequest: QueueRequest; skipped: number[] };
  insights: Insights;
}

type Handlers<Names extends keyof Events> = {
  [Name in Names]: (state: State, detail: Events[Name], at: number) => State;
};
type AfterEvent = (before: State, state: State, event: { name: string; at: number }) => State;
type Dispatch = <Name extends keyof Events>(name: Name, detail?: Events[Name], at?: number) => void;
type Store = {
  state: State;
  dispatch: Dispatch;
  subscribe(listener: () => void, isView?: boolean): () => void;
};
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
  onCancel?: () => void;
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

declare const dash_component_api: { getLayout(id: string): object | undefined };
declare const dash_clientside: { set_props(id: string, props: object): void };
