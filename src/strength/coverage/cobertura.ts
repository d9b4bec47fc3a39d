// Reads Cobertura XML, as also written by coverage.py, istanbul and PHPUnit.

import { readXmlElements } from "../../runners/junit/xml-elements.ts";
import {
  type CoverageEntry,
  createCoverageEntry,
  LineCoverage,
} from "../../runners/line-coverage.ts";

export function readCoberturaReport(file: string): CoverageEntry[] {
  const entries: CoverageEntry[] = [];
  const sources: string[] = [];
  let lines = new LineCoverage();
  /** The call count of the method whose first line comes next, if the report has one. */
  let methodHits: string | undefined;
  for (const { name, parent, attributes, text } of readXmlElements(file)) {
    if (text && parent === "source") sources.push(text);
    else if (name === "method") methodHits = attributes.hits;
    else if (name === "class") {
      lines = new LineCoverage();
      entries.push(createCoverageEntry(attributes.filename ?? "", lines, sources));
    } else if (name === "line") {
      const [line, isCovered] = [Number(attributes.number), Number(attributes.hits) > 0];
      const [, taken, total] =
        /\((\d+)\/(\d+)\)/.exec(attributes["condition-coverage"] ?? "") ?? [];
      lines.addLine(line, isCovered);
      if (methodHits !== undefined) lines.addFunction(line, Number(methodHits) > 0);
      methodHits = undefined;
      if (isCovered && total) lines.addBranches(line, taken === total);
    }
  }
  return entries;
}
