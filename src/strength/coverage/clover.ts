// Reads Clover XML, as written by PHPUnit and istanbul.

import { readXmlElements } from "../../runners/junit/xml-elements.ts";
import {
  type CoverageEntry,
  createCoverageEntry,
  LineCoverage,
} from "../../runners/line-coverage.ts";

export function readCloverReport(file: string): CoverageEntry[] {
  const entries: CoverageEntry[] = [];
  let lines = new LineCoverage();
  for (const { name, attributes } of readXmlElements(file)) {
    if (name === "file") {
      lines = new LineCoverage();
      entries.push(createCoverageEntry(attributes.path ?? attributes.name ?? "", lines));
    } else if (name === "line") {
      const { num, count, type, truecount, falsecount } = attributes;
      const branchesTaken = [Number(truecount) > 0, Number(falsecount) > 0];
      lines.addLine(
        Number(num),
        count === undefined ? branchesTaken.includes(true) : Number(count) > 0,
      );
      // istanbul also writes `count`, and uses `truecount` for taken branches and `falsecount` for
      // missed ones.
      if (type === "cond")
        lines.addBranches(
          Number(num),
          count === undefined ? !branchesTaken.includes(false) : !branchesTaken[1],
        );
    }
  }
  return entries;
}
