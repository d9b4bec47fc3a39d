// Reads JaCoCo XML, which identifies a file by package and counts the instructions and branches of
// each line.
import { joinPath } from "../../system/files.ts";
import { readXmlElements } from "../junit/xml-elements.ts";
import {
  type CoverageEntry,
  type CoverageFormat,
  createCoverageEntry,
  LineCoverage,
} from "../line-coverage.ts";

const MAIN_SOURCE_ROOT = "src/main/java";

function readJacocoReport(file: string): CoverageEntry[] {
  const entries: CoverageEntry[] = [];
  let [group, directory, lines] = ["", "", new LineCoverage()];
  for (const { name, attributes } of readXmlElements(file)) {
    if (name === "report" || name === "group") group = attributes.name ?? "";
    else if (name === "package") directory = attributes.name ?? "";
    else if (name === "sourcefile") {
      lines = new LineCoverage();
      // A report or group is a module, and is often named after its directory.
      entries.push(
        createCoverageEntry(joinPath(directory, attributes.name ?? ""), lines, [
          joinPath(group, MAIN_SOURCE_ROOT),
          MAIN_SOURCE_ROOT,
        ]),
      );
    } else if (name === "line") {
      const { nr, ci = 0, mb = 0, cb = 0 } = attributes;
      lines.addLine(Number(nr), Number(ci) > 0);
      if (Number(mb) + Number(cb) > 0) lines.addBranches(Number(nr), Number(mb) === 0);
    }
  }
  return entries;
}

export const JACOCO_FORMAT: CoverageFormat = {
  pattern: /^(?=\s*<).*<report[\s>]/s,
  read: readJacocoReport,
};
