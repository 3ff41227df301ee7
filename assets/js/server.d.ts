// What the routes send. `make types` writes this file from the Python types.

type Addition = {
  new: number;
  known: number;
  labels: number;
  new_classes: string[];
  notes: string[];
  by_content: boolean;
  weak: number;
};

type Advice = {
  size: number;
  checks: number;
  saved: number;
  more: number;
  warning: string | null;
};

type AuditReport = {
  headline: string;
  span: string[];
  sentence: string;
  grounds: string;
  guarantee: string | null;
  left: number;
  warning: string | null;
};

type Card = {
  row: number;
  label: number | null;
  author: string | null;
  predicted: number | null;
  runner_up: number | null;
  shares: [number, number][];
  calibrated: boolean;
  nearest: Neighbour[];
  conflicts: Neighbour[];
  imported: boolean;
  said: WeakLabel[];
  tags: number[];
  answered: number[];
  annotated: boolean;
};

type Catalogue = {
  demos: Record<string, string>;
  projects: StoredProject[];
  current: string | null;
  removed: string[];
  summary: Summary | null;
  lastAddition: LastAddition | null;
  largestUpload: number;
};

type Choices = {
  values?: [string, number][];
  low?: string;
  high?: string;
};

type Cluster = {
  rows: number[];
  words: string[];
};

type Code =
  | "failed"
  | "bad_input"
  | "bad_parameter"
  | "unusable_column"
  | "unusable_ids"
  | "unsure_encoding"
  | "several_labels"
  | "cut_upload"
  | "unusable_project"
  | "damaged_log"
  | "damaged_data"
  | "other_project"
  | "unknown_sample"
  | "unknown_class"
  | "not_found"
  | "unauthorized"
  | "forbidden"
  | "not_saved"
  | "too_large"
  | "disk";

type Colours = {
  legend: string[];
  places: number[];
  isOrdered: boolean;
};

type Deed = {
  id: number;
  time: string;
  author: string;
  action: string;
  stands: boolean;
  taken_back_by: number | null;
  restorable: boolean;
  restores: boolean;
  fixed: string | null;
};

type Delivery = {
  results: Result[];
  error?: string;
  code?: Code;
};

type Disclosure = {
  samples: number;
  summary: string;
  prompt: string;
};

type Doubt = {
  row: number;
  label: number;
  why: string;
};

type DraftStatus = {
  busy: boolean;
  step: string;
  share: number;
  failure: string | null;
  code: Code | null;
  subject: string | null;
  encodings: [string, string][];
  names: string[];
  options: Record<string, unknown>;
  tables: FirstRows[];
  summary: Summary | null;
  adds: boolean;
  addition: Addition | null;
};

type EncodingStatus = {
  busy: boolean;
  step: string;
  share: number;
  failure: string | null;
  code: Code | null;
  subject: string | null;
  waiting: number;
  awaitsModel: boolean;
};

type ErrorReply = {
  error: string;
  code: Code;
  subject: string | null;
};

type Explanation = {
  row: number;
  label: number;
  neighbours: Link[];
  views: ViewOpinion[];
  labels: Link[];
  traits: [string, number][];
  passage: string | null;
};

type Findings = {
  heads: string[];
  basis: string;
  classes: string[][];
  cells: [number, number, number[]][];
  counts: number[];
  words: [string, string][];
};

type FirstCells = {
  name: string;
  role: string | null;
  isFixed: boolean;
  cells: string[];
};

type FirstRows = {
  title: string;
  rows: number;
  width: number;
  ids: string | null;
  columns: FirstCells[];
};

type Flag = {
  row: number;
  note: string;
  author: string;
  time: string;
};

type FrameReply = {
  stamp: string;
  labels?: Labels;
  map?: MapHeader;
  status: Status;
};

type Heatmaps = {
  side: Side;
  cells: [number, number, number][][];
  top: number;
  classed: number[];
  within: (number | null)[];
  basis: string;
};

type HistoryPage = {
  deeds: Deed[];
  hasMore: boolean;
  authors: string[];
};

type Hunt = {
  class_id: number;
  name: string;
  recall: number | null;
  confidence: number;
  phase: Phase;
  records: number;
  included: number;
  excluded: number;
  unread: number;
  empty: number;
  imported: number;
  imported_finds: number;
  read: number;
  ranked: number;
  ranked_finds: number;
  random: number;
  random_finds: number;
  read_at_finds: number[];
  more: number | null;
  headline: string;
  grounds: string[];
};

type Insights = {
  revision: number;
  fit: string;
  pairs: MixedPair[];
  review: Doubt[];
  checking: boolean;
  checkFailure: string | null;
  steps: Step[];
  flat: boolean;
  target: number | null;
  step: NextStep | null;
  team: Team;
  report: AuditReport | null;
  lapse: string | null;
  hunt: Hunt | null;
};

type Labels = {
  revision: number;
  fit: string;
  samples: number;
  labeled: number;
  imported: number;
  partial: number;
  modelled: string;
  trustsImported: boolean;
  annotated: number;
  trustsAnnotators: boolean;
  sources: string[];
  unreached: number | null;
  accuracy: number | null;
  audit: OpenAudit | null;
  classes: ServerClass[];
  merges: [number, number][];
  calibrated: boolean;
  outside: number;
  placing: boolean;
  hidden: string;
  secondOpinions: number;
  flagged: number[];
  pinned: number[];
};

type LastAddition = {
  id: number;
  samples: number;
  author: string;
  time: string;
};

type Link = {
  row: number;
  label: number;
  share: number;
};

type MapHeader = {
  stamp: string;
  count: number;
  moved: boolean;
  hasTags: boolean;
  shown: Space;
};

type Member = {
  name: string;
  role: Membership;
  labels: number;
  checked: number;
  agreed: number;
};

type Membership =
  | "owner"
  | "annotator"
  | "withdrawn";

type MixedPair = {
  classes: [number, number];
  close_calls: number;
};

type ModelForm = {
  spec: Record<string, unknown>;
  models: [string, string][];
  parameters: Parameter[];
  views: ViewSwitch[];
  account: [string, string][];
  warnings: string[];
  lacksEncoder: boolean;
  encoders: string[] | null;
};

type Neighbour = {
  row: number;
  label: number;
};

type NextStep = {
  draws: boolean;
  count: number;
  answers: number;
};

type Offer = {
  row: number;
  why: string;
  second: boolean;
  reason: string;
  classes: number[];
};

type OpenAudit = {
  id: number;
  rows: number[];
  done: number[];
};

type Parameter = {
  name: string;
  words: string;
  value: string | number | boolean | null;
  usual: string | number | boolean | null;
  options: ([string | number | boolean | null, string])[] | null;
};

type Part = {
  rows: number[];
  size: number;
  labeled: number;
  words: string[];
};

type Phase =
  | "ranked"
  | "random"
  | "reached";

type Preview = {
  row: number;
  id: string;
  text: string | null;
  cells: [string, string][];
  is_cut: boolean;
  title: string | null;
};

type ProjectFacts = {
  uid: string;
  name: string;
  samples: number;
  pictures: boolean;
  photos: boolean;
  texts: boolean;
  longTexts: boolean;
  tags: boolean;
  truth: boolean;
  model: string;
  annData: boolean;
  format: string;
  demo: boolean;
  meaning: boolean;
  columns: string[];
  idWidth: number;
  largestAudit: number;
  llmServers: string[];
  withdrawal: number;
};

type Result = {
  refused?: string;
  code?: Code;
  turned?: string;
  shortfall?: string;
  revived?: string[];
  news?: string;
  stale?: number;
  revision: number;
};

type Roster = {
  members: Member[];
  spotChecks: number;
  supply: number;
  warning: string | null;
};

type ServerClass = {
  id: number;
  name: string;
  colour: number;
  key: number | null;
  description: string;
  group: string;
  examples: number[];
  unsorted: number;
  human: number;
  assigned: number;
};

type Side = {
  names: string[];
  colours: (number | null)[];
  rows: number[] | null;
  ids: string[] | null;
  marked: number | null;
  blocks: number[] | null;
};

type Sorting = {
  revision: number;
  parts: number[];
  proposals: [number, number][];
};

type SourceAccount = {
  name: string;
  whole: SourceRecord;
  by_class: [number, SourceRecord][];
  is_set_aside: boolean;
};

type SourceRecord = {
  labels: number;
  answered: number;
  agreed: number;
  right: number | null;
  disputed: number;
};

type Sources = {
  accounts: SourceAccount[];
  usage: [string, string][];
};

type Space =
  | "labels"
  | "projection"
  | "features";

type StartedAudit = {
  revision: number;
  largest: number;
  open: OpenAudit | null;
  report: AuditReport | null;
  id: number;
  rows: number[];
};

type Status = {
  solver: Work;
  mapper: Work;
  canUndo: boolean;
  canRedo: boolean;
  name: string;
  withdrawal: number;
  ranking: number;
  hunted: number | null;
  encoder?: EncodingStatus;
  switching?: Work;
  asking?: Work;
};

type Step = {
  labels: number;
  changed: number;
};

type StoredProject = {
  name: string;
  open: boolean;
};

type Summary = {
  samples: number;
  views: ViewSummary[];
  classes: string[];
  tags: boolean;
  labeled: number;
  truth: number;
  weak: number;
  unowned: string | null;
  previews: string | null;
  other_columns: string[];
  notes: string[];
  warnings: string[];
};

type Team = {
  counts: [string, number][];
  twice: number;
  pairs: number;
  agreed: number;
  kappa: number | null;
};

type ViewOpinion = {
  name: string;
  agreement: number;
  favours: number;
};

type ViewSummary = {
  name: string;
  features: number;
  missing: number;
};

type ViewSwitch = {
  name: string;
  on: boolean;
  weight: number | null;
};

type WeakLabel = {
  source: string;
  label: number;
  confidence: number | null;
};

type Work = {
  busy: boolean;
  step: string;
  share: number;
  failure: string | null;
  code: Code | null;
  subject: string | null;
};
