// Collects coverage of the Node and Bun processes that tests spawn.
import fs from "node:fs";
import path from "node:path";
import { parseSourceStructure } from "../../languages/structure.ts";
import { getPathWithin, listFilesRecursively } from "../../system/files.ts";
import { parseObjectOrEmpty } from "../../system/schema.ts";
import { getProbePath } from "../results.ts";
import type { ChildProcessCoverage } from "../toolchain.ts";
import { writeLcov } from "./v8-coverage.ts";

/** Bun lists uncovered lines as `3,7-9`. */
const parseLineRanges = (ranges: string): Set<number> =>
  new Set(
    [...ranges.matchAll(/(\d{1,7})(?:-(\d{1,7}))?/g)].flatMap(([, first, last = first]) =>
      Array.from(
        { length: Number(last) - Number(first) + 1 },
        (_, offset) => Number(first) + offset,
      ),
    ),
  );

/** Maps each absolute path to the lines that no Bun process executed. */
function readBunUncoveredLines(directory: string): Map<string, Set<number>> {
  const uncoveredByFile = new Map<string, Set<number>>();
  for (const report of listFilesRecursively(directory))
    for (const [file, ranges] of Object.entries(
      parseObjectOrEmpty(fs.readFileSync(report, "utf8")),
    )) {
      const lines = parseLineRanges(String(ranges));
      uncoveredByFile.set(file, lines.intersection(uncoveredByFile.get(file) ?? lines));
    }
  return uncoveredByFile;
}

export const CHILD_COVERAGE: ChildProcessCoverage = {
  spawnPattern: 'child_process|[^a-z]spawn|execa|tinyexec|shelljs|[^a-z]zx[^a-z]|[$]`|"bin" *:',
  pathspecs: ["*.js", "*.ts", "*.[cm][jt]s", "*.[jt]sx", "*package.json"],

  prepareRun(directory, root, env) {
    for (const runtime of ["node", "bun"]) fs.mkdirSync(`${directory}/${runtime}`);
    const [probe, ...args] = [
      getProbePath("javascript", "bun-child.cjs"),
      root,
      `${directory}/bun`,
    ].map((text) => JSON.stringify(text));
    const preload = `${directory.replaceAll("\\", "/")}/start.cjs`;
    fs.writeFileSync(preload, `require(${probe})(${args});\n`);
    return {
      NODE_V8_COVERAGE: path.join(directory, "node"),
      BUN_OPTIONS: `${env.BUN_OPTIONS ?? ""} "--preload=${preload}"`.trim(),
    };
  },

  writeReports(directory, root, tree, isSelected) {
    const [nodeReport, bunReport] = [`${directory}/node.info`, `${directory}/bun.info`];
    writeLcov(`${directory}/node`, root, nodeReport);
    let lcov = "";
    for (const [absolutePath, uncovered] of readBunUncoveredLines(`${directory}/bun`)) {
      const file = getPathWithin(root, absolutePath) ?? "";
      const structure = isSelected(file) && parseSourceStructure(file, tree.readText(file) ?? "");
      if (!structure) continue;
      lcov += `SF:${absolutePath}\n`;
      // Bun lists only lines that have their own code, so other lines follow the first line of
      // their statement.
      for (let line = 1; line <= structure.lineCount; line++) {
        const statement = structure.getStatementLine(line);
        if (statement !== undefined)
          lcov += `DA:${line},${Number(!uncovered.has(line) && !uncovered.has(statement))}\n`;
      }
      lcov += "end_of_record\n";
    }
    fs.writeFileSync(bunReport, lcov);
    return [nodeReport, bunReport];
  },
};
