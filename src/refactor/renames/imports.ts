// Rewrites import statements. What a binding refers to is derived from the base; only its spelling
// is taken from head.

import type { ImportBinding, ImportStatement } from "../../syntax/rename-rules.ts";
import type { ModuleFile, ModuleGraph } from "./module-graph.ts";
import {
  findCommentStart,
  getLineRange,
  getSpanText,
  getTextRange,
  type TextEdit,
} from "./text-edits.ts";

export const getBindingKey = ({ specifier, name, local, prefix, suffix }: ImportBinding): string =>
  JSON.stringify([specifier, name, local, prefix, suffix || ""]);

/** Returns the specifier by which the file at `path` refers to `moduleId` at head. */
export function findSpecifier(
  head: ModuleGraph,
  { rules }: ModuleFile,
  path: string,
  moduleId: string,
  previous: string,
): string {
  const resolver = head.getResolver(rules);
  const headFile = head.getFile(path);
  const candidates = [
    ...(headFile?.getSyntax().references ?? []),
    ...(headFile?.getBindings() ?? []),
  ]
    .filter((entry) => !("declaresModule" in entry))
    .map(({ specifier }) => specifier)
    // Of several spellings, one that starts like `previous` is the likeliest.
    .sort(
      (a, b) => Number(b[0] === previous[0]) - Number(a[0] === previous[0]) || a.length - b.length,
    );
  return (
    [previous, ...candidates].find((specifier) => resolver.resolve(specifier, path) === moduleId) ??
    resolver.createSpecifier(moduleId, path, previous)
  );
}

/**
 * Returns `binding` as an import of `moduleId` by the file at `path`, or undefined if it needs
 * none.
 */
export function retargetBinding(
  head: ModuleGraph,
  file: ModuleFile,
  path: string,
  binding: ImportBinding,
  moduleId: string,
): ImportBinding | undefined {
  const headFile = head.getFile(path);
  const origin = binding.name && head.findExport(moduleId, binding.name);
  // Head may reach the same declaration through a re-export.
  const isSameTarget = (candidate: string | undefined): boolean =>
    candidate === moduleId ||
    (Boolean(origin) && head.findExport(candidate, binding.name ?? "") === origin);
  const counterparts = (headFile?.getBindings() ?? []).filter(
    ({ specifier, name, suffix = "", local, isExported }) =>
      name === binding.name &&
      suffix === (binding.suffix ?? "") &&
      Boolean(local) === Boolean(binding.local) &&
      (!name || Boolean(isExported) === Boolean(binding.isExported)) &&
      isSameTarget(headFile?.resolve(specifier)),
  );
  // The local name of a module may follow its move. That of a member may not change.
  const counterpart =
    counterparts.find(({ local }) => local === binding.local) ??
    (binding.name ? undefined : counterparts[0]);
  if (counterpart) {
    const { specifier, local, declaresModule } = counterpart;
    return { ...binding, specifier, local, declaresModule };
  }
  const specifier = findSpecifier(head, file, path, moduleId, binding.specifier);
  return specifier ? { ...binding, specifier } : undefined;
}

/** Returns the statements that import `bindings`, with the text of `headFile` where it has them. */
export function formatImports(
  { rules }: ModuleFile,
  bindings: ImportBinding[],
  headFile: ModuleFile | undefined,
): string[] {
  const remaining = new Map(bindings.map((binding) => [getBindingKey(binding), binding]));
  const statements: string[] = [];
  for (const statement of headFile?.getSyntax().imports ?? []) {
    const keys = statement.bindings.map(getBindingKey);
    if (!headFile || keys.length === 0 || !keys.every((key) => remaining.has(key))) continue;
    for (const key of keys) remaining.delete(key);
    statements.push(getSpanText(headFile, statement));
  }
  return [...statements, ...remaining.values().map(rules.formatImport)];
}

/** `mapBinding` returns its argument to keep a binding, and undefined to remove it. */
export function createImportEdits(
  file: ModuleFile,
  headFile: ModuleFile | undefined,
  mapBinding: (binding: ImportBinding) => ImportBinding | undefined,
): TextEdit[] {
  return file.getSyntax().imports.flatMap((statement) => {
    const bindings = statement.bindings.map(mapBinding);
    if (bindings.every((binding, index) => binding === statement.bindings[index])) return [];
    const { start, end } = getTextRange(file, statement);
    const indent = /^\s*/.exec(file.text.slice(getLineRange(file.text, start).start, start))?.[0];
    const text = formatImports(
      file,
      bindings.filter((binding) => binding !== undefined),
      headFile,
    ).join(`\n${indent}`);
    const isLineRemoved = !text && !indent && file.text[end] === "\n";
    return [{ start, end: isLineRemoved ? end + 1 : end, text }];
  });
}

const listTopLevelImports = (file: ModuleFile): ImportStatement[] =>
  file.getSyntax().imports.filter(({ isNested }) => !isNested);

/** Returns the offset after the imports that precede the first declaration. */
export function findImportsEnd(file: ModuleFile): number {
  const firstDeclaration = file.declarations[0]?.from ?? Infinity;
  const last = listTopLevelImports(file).findLast(({ from }) => from < firstDeclaration);
  if (!last) return findCommentStart(file, file.getSyntax().firstImportIndex ?? 0);
  return Math.min(getLineRange(file.text, getTextRange(file, last).end).end + 1, file.text.length);
}

/** Adds those of `bindings` that `file` lacks. */
export function createImportAdditions(
  file: ModuleFile,
  headFile: ModuleFile | undefined,
  bindings: ImportBinding[],
): TextEdit[] {
  const existing = new Set(file.getBindings().map(getBindingKey));
  const statements = formatImports(
    file,
    bindings.filter((binding) => !existing.has(getBindingKey(binding))),
    headFile,
  );
  const start = findImportsEnd(file);
  const lineBreak = start > 0 && file.text[start - 1] !== "\n" ? "\n" : "";
  return statements.length > 0
    ? [{ start, end: start, text: `${lineBreak}${statements.join("\n")}\n` }]
    : [];
}

/** Returns the range of the top-level imports, if only white space separates them. */
function findImportBlock(file: ModuleFile): TextEdit | undefined {
  const ranges = listTopLevelImports(file).map((statement) => getTextRange(file, statement));
  const isContiguous = ranges.every(
    ({ start }, index) => file.text.slice(ranges[index - 1]?.end ?? start, start).trim() === "",
  );
  const emptyOffset = findImportsEnd(file);
  const [start, end] = [ranges[0]?.start ?? emptyOffset, ranges.at(-1)?.end ?? emptyOffset];
  return isContiguous ? { start, end, text: file.text.slice(start, end) } : undefined;
}

/** Takes the imports of `headFile` if they bind the same names to the same targets. */
export function adoptHeadImports(file: ModuleFile, headFile: ModuleFile): TextEdit[] {
  const describeBindings = (source: ModuleFile): string => {
    const entries = source
      .getBindings()
      .flatMap(({ specifier, name, local, prefix, suffix, declaresModule }) => {
        if (source.rules.isNamedByFile && !local && !name && source.resolve(specifier)) return [];
        const text = JSON.stringify([
          source.resolve(specifier) ?? specifier,
          name,
          local,
          prefix,
          suffix || "",
          declaresModule,
        ]);
        return [{ text, hasEffect: !local }];
      });
    const listTexts = (hasEffect: boolean): string[] =>
      entries.flatMap((entry) => (entry.hasEffect === hasEffect ? entry.text : []));
    return String([listTexts(true), [...new Set(listTexts(false))].sort()]);
  };
  const [block, headBlock] = [findImportBlock(file), findImportBlock(headFile)];
  if (
    !block ||
    !headBlock ||
    block.text === headBlock.text ||
    describeBindings(file) !== describeBindings(headFile)
  )
    return [];
  return [{ ...block, text: block.text ? headBlock.text : `${headBlock.text}\n` }];
}
