// What the server sends.

type ProjectFacts = {
  uid: string;
  name: string;
  samples: number;
  pictures: boolean;
  texts: boolean;

  largestAudit: number;
  demo: boolean;
  annData: boolean;
  meaning: boolean;
  columns: string[];
  idWidth: number;
};
type ErrorReply = { error: string; code: string; subject: string | null };
type Work = { busy: boolean; step: string; share: number; failure: string | null };
type Status = {
  solver: Work;
  mapper: Work;
  encoder?: Work & { waiting: number };
  canUndo: boolean;
  canRedo: boolean;
  ranking: number;
};
type ServerClass = {
  id: number;
  name: string;
  colour: number;
  key: number | null;
  description: string;
  human: number;
  assigned: number;
};
type OpenAudit = { id: number; rows: number[]; done: number[] };
type Labels = {
  revision: number;
  fit: string;
  samples: number;
  labeled: number;
  unreached: number | null;
  accuracy: number | null;
  audit: OpenAudit | null;
  classes: ServerClass[];
  hidden: string;
  secondOpinions: number;
};
type MapHeader = { stamp: string; shown: string; count: number; moved: boolean };
type Result = { revision: number; refused?: string; turned?: string; stale?: number };
type Offer = { row: number; why: string; second?: boolean };
type Preview = {
  row: number;
  id: string;
  text: string | null;
  cells: [string, string][];
  is_cut: boolean;
};
type Link = { row: number; label: number; share?: number };
type Card = {
  row: number;
  label: number | null;
  author: string | null;
  predicted: number | null;
  shares: [number, number][];
  calibrated: boolean;
  nearest: Link[];
  conflicts: Link[];
};
type Explanation = Link & {
  neighbours: Link[];
  traits: [string, number][];
  labels: Link[];
  views: { name: string; agreement: number; favours: number }[];
};
type AuditReport = {
  span: string[];
  sentence: string;
  grounds: string;
  guarantee: string | null;
  left: number;
};
type Team = {
  counts: [string, number][];
  twice: number;
  pairs: number;
  agreed: number;
  kappa: number | null;
};
type Findings = {
  counts?: number[];
  heads: string[];
  classes: string[][];
  cells: [number, number, number[]][];
};
type Advice = { size: number; checks: number; saved: number; more: number };
type Insights = {
  fit: string;
  target: number | null;
  team: Team;
  revision: number;
  pairs: { classes: number[]; close_calls: number }[];
  review: (Link & Offer)[];
  checking: boolean;
  checkFailure: string | null;
  steps: { labels: number; changed: number }[];
  flat: boolean;
  report: AuditReport | null;
};
type Heatmaps = {
  side: { names: string[]; colours: (number | null)[]; ids: string[]; marked: number | null };
  cells: number[][][];
  top: number;
  classed: number[];
  within: (number | null)[];
  basis: string;
};
type Setting = string | number | boolean | null;
type Spec = { name: string; views_off?: string[] } & Record<string, unknown>;
type Parameter = {
  name: string;
  words: string;
  value: Setting;
  usual: Setting;
  options: [Setting, string][] | null;
};
type ModelForm = {
  spec: Spec;
  models: [string, string][];
  parameters: Parameter[];
  views: { name: string; on: boolean; weight: number | null }[];
  account: [string, string][];
  warnings: string[];
  lacksEncoder: boolean;
};
type Summary = {
  samples: number;
  views: { name: string; features: number; missing: number }[];
  classes: string[];
  labeled: number;
  truth: number;
  other_columns: string[];
  notes: string[];
  warnings: string[];
};
type Catalogue = {
  demos: Record<string, string>;
  projects: { name: string; open: boolean }[];
  summary: Summary | null;
  largestUpload: number;
};
type FirstRows = {
  title: string;
  rows: number;
  width: number;
  ids: string | null;
  columns: { name: string; role: string | null; isFixed: boolean; cells: string[] }[];
};
type DraftStatus = Work & {
  code: string | null;
  subject: string | null;
  names: string[];
  options: Record<string, unknown>;
  tables: FirstRows[];
  summary: Summary | null;
};
type Choices = { values?: [string, number][]; low?: string; high?: string };
type Colours = { legend: string[]; places: number[]; isOrdered: boolean };
type Cluster = { rows: number[]; words: string[] };
