// Finds the version checks that the minimum Python version of the project has made constant.

import { getOffsetRange } from "../../../syntax/equivalence/edits.ts";
import { readNearestManifest } from "../../../syntax/equivalence/manifest.ts";
import type { OffsetRange, SourceFile } from "../../../syntax/equivalence/rules.ts";
import type { PythonStatement } from "../statements.ts";
import { getHead, PythonModule } from "./module.ts";

const VERSION_CHECK = /^ifsys\.version_info(?:\[:2\])?(<|>=)\(3(?:,(\d+))?,?\):$/;
const MINIMUM_VERSION = /^\s*(?:requires-python|python_requires)\s*=\s*["']?>=\s*3\.(\d+)/m;

/** Returns the minor version, or -1 if the manifest declares none. */
function readMinimumVersion(source: SourceFile): number {
  const manifests = ["pyproject.toml", "setup.cfg", "setup.py"].map((name) =>
    readNearestManifest(source, name),
  );
  return Number(MINIMUM_VERSION.exec(manifests.join("\n"))?.[1] ?? -1);
}

/** Returns the header of `clause`, and the indentation that it adds to each of its statements. */
function unwrapClause(module: PythonModule, clause: PythonStatement): OffsetRange[] {
  const { tokens } = module;
  const getIndentWidth = (index: number): number => tokens.getText(index).slice(1).length;
  const [outerWidth, innerWidth] = [
    getIndentWidth(clause.from - 1),
    getIndentWidth(clause.headEnd),
  ];
  const indents = module.statements
    .filter(({ from }) => clause.from < from && from < clause.to)
    .map(({ from }) => {
      const lineStart = (tokens.all[from]?.start ?? 0) - getIndentWidth(from - 1);
      return { start: lineStart + outerWidth, end: lineStart + innerWidth };
    });
  return [getOffsetRange(tokens, getHead(clause)), ...indents];
}

export function findObsoleteCode(before: SourceFile, after: SourceFile): OffsetRange[] {
  if (!before.text.includes("version_info")) return [];
  const [module, minimumVersion] = [new PythonModule(before), readMinimumVersion(after)];
  const { tokens } = module;
  const headCode = after.tokens.joinText(after.tokens.getInnerSpan(-1));
  return module.statements.flatMap((statement) => {
    const header = tokens.joinText(getHead(statement));
    const [, operator, minor = 0] = VERSION_CHECK.exec(header) ?? [];
    const isConstant =
      operator !== undefined &&
      Number(minor) <= minimumVersion &&
      module.resolveName(statement.from + 1) === "sys.version_info";
    if (!isConstant || headCode.includes(header)) return [];
    const siblings = module.getBlock(statement.parent);
    const next = siblings[siblings.indexOf(statement) + 1];
    const alternative = next && /^el(?:se|if)$/.test(tokens.getText(next.from)) ? next : undefined;
    if (alternative && tokens.joinText(getHead(alternative)) !== "else:") return [];
    const [live, dead] = operator === "<" ? [alternative, statement] : [statement, alternative];
    // These change the meaning of a function even if they never run.
    if (dead && tokens.some(dead, /^(?:yield|global|nonlocal)$/)) return [];
    return [
      ...(live ? unwrapClause(module, live) : []),
      ...(dead ? [getOffsetRange(tokens, dead)] : []),
    ];
  });
}
