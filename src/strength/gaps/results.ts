// The result types of the `rgr gaps` commands.

export const GAP_SEVERITIES = ["critical", "high", "medium", "low"] as const;

export const TEST_LAYERS = ["unit", "integration", "e2e"] as const;

export type GapSeverity = (typeof GAP_SEVERITIES)[number];

export type TestLayer = (typeof TEST_LAYERS)[number];

export interface GapIdentity {
  file: string;
  symbol: string;
  /** Distinguishes overloads. */
  signature: string;
  /** The symbol's first line. */
  line: number;
  severity: GapSeverity;
}

export interface Gap extends GapIdentity {
  lines: number[];
  branches: number;
  /** True if another line of the symbol is covered. */
  entered: boolean;
  score: number;
  layer: TestLayer;
}

export interface GapsResult {
  gaps: Gap[];
  /** Covered lines with a branch that was never taken. */
  partial: { file: string; lines: number[] }[];
  files: number;
  leftOut: string[];
  /** Counts of the executable lines in scope. */
  layers: Record<TestLayer, { covered: number; uncovered: number }>;
}

export interface GapExplanation extends Pick<Gap, "file" | "symbol" | "line"> {
  inReport: boolean;
  ran: number[];
  notRun: number[];
  changed: number[];
  branching: { line: number; branches: number }[];
  gap: Gap | undefined;
}

export interface GapComparison {
  command: "gaps compare";
  before: string;
  after: string;
  sameScope: boolean;
  closed: GapIdentity[];
  opened: GapIdentity[];
  changed: (GapIdentity & { was: GapSeverity })[];
  severities: { severity: GapSeverity; before: number; after: number }[];
}

export type GapsCommandResult =
  /** `scope` holds the arguments that repeat this measurement. */
  | ({ command: "gaps"; all: boolean; scope: string[] } & GapsResult)
  | ({ command: "gaps brief"; all: boolean; run: string; written: string[] } & GapsResult)
  | { command: "gaps explain"; explanations: GapExplanation[] }
  | GapComparison;
