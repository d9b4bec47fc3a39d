// Finds the exports and files that a branch deletes and that nothing in the project referred to.
// They are dead code, unless code outside the project or a framework can reach them.

import type { Tree } from "../../git/tree.ts";
import { getLanguage } from "../../languages/registry.ts";
import type { NamedDeclaration } from "../../syntax/rename-rules.ts";
import { containsIndex } from "../../syntax/token-list.ts";
import { findMention, type RenameContext } from "./context.ts";
import { findImplicitUse, listImporters, type ProjectTree } from "./implicit-uses.ts";
import { findLoadEffects } from "./load-effects.ts";
import { getModuleGraph, type ModuleFile } from "./module-graph.ts";
import { findOccurrences } from "./occurrences.ts";
import { applyTextEdits, getTextRange, sliceText } from "./text-edits.ts";

export interface RemovedExport {
  name: string;
  firstLine: number;
  lastLine: number;
  /** Why it is not dead code. */
  reason: string;
}

export interface DeletedExports {
  /** The base's text without the dead code, on the same lines. Undefined if there is none. */
  liveText: string | undefined;
  removedApi: RemovedExport[];
}

interface Candidate {
  file: ModuleFile;
  declaration: NamedDeclaration;
}

/** Returns the reason why `file` may be executed or loaded although no file imports it. */
export function findUnimportedUse(project: ProjectTree, file: ModuleFile): string | undefined {
  const isScript =
    file.text.startsWith("#!") ||
    file.rules.loading?.scriptPattern?.test(file.text) ||
    findLoadEffects(file).some(({ isCertain }) => isCertain);
  return isScript ? `${file.path} may be a script` : findImplicitUse(project, file.path);
}

function findExternalUse(
  project: ProjectTree,
  file: ModuleFile,
  isImported: boolean,
): string | undefined {
  const { rules, path } = file;
  const use = isImported ? findImplicitUse(project, path) : findUnimportedUse(project, file);
  if (use) return use;
  return rules.loading?.isPublished(project.tree, path)
    ? `other projects can import ${path}`
    : undefined;
}

/** Returns the `files` that only other unimported `files` import. */
function selectUnimported(tree: Tree, files: ModuleFile[]): ModuleFile[] {
  const project: ProjectTree = { tree, getKind: () => "source" };
  const remaining = files.filter(({ path }) =>
    listImporters(project, path).every((importer) => files.includes(importer)),
  );
  return remaining.length === files.length ? remaining : selectUnimported(tree, remaining);
}

function isReferenced(
  tree: Tree,
  name: string,
  ignored: Candidate[] = [],
  deadFiles: ModuleFile[] = [],
): boolean {
  const isIgnored = (file: ModuleFile, index: number): boolean =>
    ignored.some((entry) => entry.file === file && containsIndex(entry.declaration, index));
  return getModuleGraph(tree)
    .findFilesWithWord(name)
    .filter((file) => !deadFiles.includes(file))
    .some(
      (file) =>
        file
          .getBindings()
          .some((entry) => entry.name === name && (entry.isExported || entry.local !== name)) ||
        findOccurrences(file, name).some(
          ({ role, index }) => role !== "comment" && !isIgnored(file, index),
        ),
    );
}

/** Returns the `candidates` that only other unreferenced candidates refer to. */
function selectUnreferenced(
  tree: Tree,
  candidates: Candidate[],
  deadFiles: ModuleFile[],
): Candidate[] {
  const remaining = candidates.filter(
    ({ declaration }) => !isReferenced(tree, declaration.name, candidates, deadFiles),
  );
  return remaining.length === candidates.length
    ? remaining
    : selectUnreferenced(tree, remaining, deadFiles);
}

/** The equivalence rules of each language judge the private declarations. */
const isExported = ({ file, declaration: { name, isVisible } }: Candidate): boolean =>
  isVisible && !(file.rules.hasDirectoryModules ? /^\P{Lu}/u : /^_/).test(name);

function findDeclarationUse(
  context: RenameContext,
  { file, declaration }: Candidate,
): string | undefined {
  const { name, isNameObservable, hasState, from, to } = declaration;
  const { firstLine, lastLine } = getLines({ file, declaration });
  const hasEffect = findLoadEffects(file).some(({ line }) => firstLine <= line && line <= lastLine);
  // A class that extends another one, or is decorated, may register itself.
  if (isNameObservable || hasState || hasEffect || file.tokens.hasTopLevel({ from, to }, ","))
    return "its declaration may have an effect";
  if (file.rules.reservedNamePattern.test(name)) return "a framework may call it";
  if (file.rules.reflectionPattern.test(file.text)) return `${file.path} uses reflection`;
  const mention = findMention(context, name);
  return mention && `${mention} names it`;
}

const getLines = ({
  file: { tokens },
  declaration: { from, to },
}: Candidate): Pick<RemovedExport, "firstLine" | "lastLine"> => ({
  firstLine: tokens.getLine(from),
  lastLine: tokens.getLine(to - 1),
});

function eraseDeadExports(
  context: RenameContext,
  file: ModuleFile,
  candidates: Candidate[],
): DeletedExports {
  const externalUse = findExternalUse(context, file, listImporters(context, file.path).length > 0);
  const removedApi: RemovedExport[] = [];
  const edits = candidates.flatMap((candidate) => {
    const reason = externalUse ?? findDeclarationUse(context, candidate);
    if (reason) {
      removedApi.push({ name: candidate.declaration.name, ...getLines(candidate), reason });
      return [];
    }
    const range = getTextRange(file, candidate.declaration);
    return { ...range, text: sliceText(file.text, range).replace(/[^\r\n]/g, "") };
  });
  return { liveText: edits.length > 0 ? applyTextEdits(file.text, edits) : undefined, removedApi };
}

/**
 * `context.tree` is the renamed base, and `paths` are the files whose removed lines need evidence.
 */
export function findDeletedExports(
  context: RenameContext,
  paths: string[],
): Map<string, DeletedExports> {
  const { tree, head } = context;
  const files = paths.flatMap((path) => getModuleGraph(tree).getFile(path) ?? []);
  const results = new Map<string, DeletedExports>();
  const unimported = selectUnimported(
    tree,
    files.filter(({ path }) => !head.has(path) && !getLanguage(path)?.isCompiled),
  ).filter((file) => {
    const reason = findExternalUse(context, file, false);
    const removed = { name: file.path, firstLine: 1, lastLine: Infinity };
    if (reason)
      results.set(file.path, { liveText: undefined, removedApi: [{ ...removed, reason }] });
    return !reason;
  });
  const deadFiles = selectUnimported(tree, unimported);
  for (const { path } of deadFiles) results.set(path, { liveText: "", removedApi: [] });

  const deleted = files
    .filter(({ path }) => !results.has(path))
    .flatMap((file) => {
      const headFile = getModuleGraph(head).getFile(file.path);
      if (!headFile && head.has(file.path)) return [];
      const headNames = new Set(headFile?.declarations.map(({ name }) => name));
      return file.declarations
        .filter(({ name, owner }) => !owner && !headNames.has(name))
        .map((declaration) => ({ file, declaration }));
    });
  const candidates = deleted.some(isExported)
    ? deleted.filter((entry) => !isExported(entry) || !isReferenced(head, entry.declaration.name))
    : [];
  const unreferenced = selectUnreferenced(tree, candidates, deadFiles).filter(isExported);
  for (const [file, exported] of Map.groupBy(unreferenced, (entry) => entry.file))
    results.set(file.path, eraseDeadExports(context, file, exported));
  return results;
}
