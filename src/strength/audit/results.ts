// The result type of `rgr audit`.
import type { TestWeakness } from "../../syntax/types.ts";
import type { TestLayer } from "../gaps/results.ts";

export type ProjectKind = "library" | "service" | "user interface";

/** `score` is from 0 to 100, or undefined if it could not be measured. */
type Scored<Metrics> = Metrics & { score: number | undefined };

export interface AuditResult {
  command: "audit";
  /** Undefined if coverage could not be measured. */
  score: number | undefined;
  /** The components that were measured. */
  terms: { name: string; score: number; weight: number }[];
  setup: Scored<{ hasTests: boolean; namesRunner: boolean; reportParses: boolean }>;
  coverage?: Scored<{ covered: number; lines: number; files: number }>;
  rigor: Scored<{
    files: number;
    weak: { path: string; weaknesses: TestWeakness[] }[];
    unread: string[];
  }>;
  pyramid?: Scored<{
    kind: ProjectKind;
    layers: { layer: TestLayer; weight: number; untested: number; lines: number }[];
  }>;
  leftOut: string[];
}
