// The errors (exit code 2) that strength/ can throw, by their stable codes.
import { defineErrors } from "../verdict/error.ts";
import { REGENERATE_REPORT_STEP } from "./findings.ts";

export const createStrengthError = defineErrors({
  "bad-report": ({ path, problem }: { path: string; problem: string }) => ({
    message: `invalid report: ${problem}`,
    path,
    steps: [REGENERATE_REPORT_STEP],
  }),
  "unmatched-report": ({
    path,
    example,
    candidates = [],
  }: {
    path: string;
    example?: string;
    candidates?: string[];
  }) => ({
    message:
      candidates.length > 0
        ? `a path in the report matches several files: ${candidates.slice(0, 3).join(", ")}`
        : "no path in the report matches a project file",
    path,
    detail: example,
    steps: [
      {
        when: "Put the report inside the package that it measures, or omit --report so that rgr runs the tests",
      },
    ],
  }),
  "unknown-run": ({ id, known }: { id: string | undefined; known: string[] }) => ({
    message: `${id === undefined ? "two saved runs are required for a comparison" : `run ${id} does not exist`}${known.length > 0 ? `; available: ${known.slice(-10).join(", ")}` : ""}`,
    steps: [{ when: "To save a run", command: "rgr gaps brief" }],
  }),
});
