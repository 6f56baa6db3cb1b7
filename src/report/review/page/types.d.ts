// What the server says, and what it is told. Places are in the sheet's pixels.

type Point = [x: number, y: number];
type Box = [x0: number, y0: number, x1: number, y1: number];
type Kind = 'symbol' | 'wrong' | 'legend' | 'ignore' | 'zone';

interface Project {
  version: number;
  name: string;
  sheets: { name: string; file: string }[];
  notices: string[];
  undo: string | null;
  redo: string | null;
}

/** A box, with the paths of its picture and of its explanation. */
interface Place {
  box: Box;
  picture: string;
  why: string;
}

interface Drawn {
  kind: Kind;
  label: string;
  box: Box;
  corners?: Point[];
}

interface Mark extends Place, Drawn {
  corners: Point[];
  problem: string | null;
  verdict: string;
}

interface Find extends Place {
  label: string;
  colour: string;
  sure: boolean;
  source: 'rule' | 'user';
  score: number;
  tag: string;
  zone: string | null;
  /** The user's box that vouches for it. */
  mark: Drawn | null;
}

interface Class {
  label: string;
  colour: string;
  finds: Find[];
}

interface View {
  shape: { width: number; height: number; tile: number; top: number; look: string; frame: string };
  summary: string;
  classes: Class[];
  marks: Mark[];
  times: number;
  notices: string[];
  lacksMarkUps: boolean;
}

interface Line {
  english: string;
  text: string;
  fails: boolean;
  share: string;
  /** SVG path data. */
  ink: string;
}

interface Why {
  label: string | null;
  box: Box | null;
  verdict: string;
  flaws: Line[];
  parts: Line[];
  literals: Line[];
  details: string;
}

/** What is being looked at: a find, a mark, or else only a point. */
interface Choice {
  at: Point;
  find?: Find;
  mark?: Mark;
  /** The class that the user asks about. */
  wanted?: string;
}

interface Sum {
  label: string;
  colour: string;
  zone: string | null;
  count: number;
  doubtful: number;
}

interface Row {
  fault?: string;
  number?: string | null;
  times: number;
  sums: Sum[];
  /** As they were before the last step, if the sheet had been counted. */
  before: Sum[] | null;
}

interface Change {
  label: string;
  colour: string | null;
  before: number;
  after: number;
  gained: Place[];
  lost: Place[];
}

interface Switch {
  name: string;
  isOn: boolean;
}

type Switches = Record<'layers' | 'colours' | 'markUps', { all: Switch[]; isFixed: boolean }>;

type Step =
  | { step: 'mark'; frame?: string; add: Drawn[]; remove: Drawn[]; teaches: boolean }
  | { step: 'times'; times: number }
  | { step: 'switch'; layersOff?: string[]; coloursOff?: string[]; markUps?: boolean }
  | { step: 'rename'; old: string; new: string }
  | { step: 'remove'; class: string }
  | { step: 'undo' | 'redo' };

interface Outcome {
  title: string;
  sheet: number;
  changes: Change[];
  notices: string[];
  /** The other sheets whose changes are soon known, and how many more there are. */
  others: number[];
  uncounted: number;
}

interface State {
  project: Project;
  sheet: number;
  /** There is none while a sheet is read. */
  view?: View;
  choice?: Choice;
  why?: Why;
  /** The line of the explanation that is pointed at. */
  lit?: Line;
  tool?: 'box' | 'zone';
  /** What is being drawn. */
  draft?: Box;
  corners: Point[];
  /** The steps that are not yet saved, the oldest first. */
  pending: { sheet: number; step: Step }[];
  /** What the last steps did to this sheet. */
  changes: Change[];
  hidesCounted: boolean;
  panel?: 'table' | 'grid' | 'suggestions';
}
