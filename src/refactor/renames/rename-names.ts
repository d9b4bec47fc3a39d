// The second pass: renames the declarations that other files can see, and their references.

import { getLanguage } from "../../languages/registry.ts";
import type { ImportBinding } from "../../syntax/rename-rules.ts";
import { findMention, type PassResult, type RenameContext } from "./context.ts";
import { alignWithHead, findNameRenames, listUsers, type NameRename } from "./find-name-renames.ts";
import { findImplicitUse, findNamespaceUses } from "./implicit-uses.ts";
import { createImportEdits } from "./imports.ts";
import { getModuleGraph, type ModuleFile } from "./module-graph.ts";
import {
  createCommentEdits,
  findOccurrences,
  findQualifier,
  isLookup,
  type Occurrence,
} from "./occurrences.ts";
import { hasReceiverType } from "./receivers.ts";
import { editTree, type TextEdit } from "./text-edits.ts";

/** Returns the reason why a rename may change behaviour at one place. */
type ReportDoubt = (reason: string) => void;

/** An importer that still uses the old name at head has an alias for it. */
const hasAlias = ({ head }: RenameContext, path: string, { from, to }: NameRename): boolean =>
  getModuleGraph(head)
    .getFile(path)
    ?.getBindings()
    .some(({ name, local }) => name === to && local === from) ?? false;

/** Whether the name that the module `moduleId` exports changes with `rename`. */
const isExportRenamed = (
  context: RenameContext,
  moduleId: string | undefined,
  rename: NameRename,
): boolean =>
  getModuleGraph(context.tree).findExport(moduleId, rename.from) === rename.declaration.file.path &&
  !hasAlias(context, moduleId ?? "", rename);

function isInScope(context: RenameContext, file: ModuleFile, rename: NameRename): boolean {
  const binding = file.getBindings().find(({ local }) => local === rename.from);
  return (
    getModuleGraph(context.tree).findOrigin(file, rename.from) === rename.declaration.file.path &&
    !hasAlias(context, file.path, rename) &&
    (!binding || isExportRenamed(context, file.resolve(binding.specifier), rename))
  );
}

/**
 * Selects the references to a top-level declaration by scope, so that a stale one shows as a
 * change.
 */
function selectReferences(
  context: RenameContext,
  file: ModuleFile,
  rename: NameRename,
  reportDoubt: ReportDoubt,
): Occurrence[] {
  const isVisible = isInScope(context, file, rename);
  const isCompiled = getLanguage(file.path)?.isCompiled;
  const loadsModule = [...file.getBindings(), ...file.getSyntax().references].some(
    ({ specifier }) => isExportRenamed(context, file.resolve(specifier), rename),
  );
  const doubt = `${file.path} has a use of the name that may refer to something else`;
  return alignWithHead(context, file, rename).filter((occurrence) => {
    const { role, headWord } = occurrence;
    if (role === "comment") return false;
    if (isVisible && (role === "reference" || role === "shorthand")) {
      // If it compiles, a name that head kept is another one, but may not have been on the base.
      const isKept = isCompiled && headWord === rename.from;
      if (isKept) reportDoubt(doubt);
      return !isKept;
    }
    const qualifier = role === "member" ? findQualifier(file, occurrence) : undefined;
    if (qualifier) return isExportRenamed(context, qualifier.moduleId, rename);
    const isFollowed =
      headWord === rename.to &&
      (role === "member" || role === "reference") &&
      (isVisible || loadsModule || isCompiled);
    if (isFollowed || (!isCompiled && role !== "string" && (isVisible || loadsModule)))
      reportDoubt(doubt);
    return isFollowed;
  });
}

/** The type of a receiver may be unknown, so the uses of a member are selected by what head did. */
function selectMemberUses(
  context: RenameContext,
  file: ModuleFile,
  rename: NameRename,
  reportDoubt: ReportDoubt,
): Occurrence[] {
  const { to, declaration } = rename;
  const isCompiled = getLanguage(file.path)?.isCompiled;
  return alignWithHead(context, file, rename).filter(({ role, headWord, index }) => {
    if (role === "comment" || role === "string") return false;
    const isDeclaration = file.declarations.some(
      ({ nameIndex, owner }) => nameIndex === index && owner,
    );
    const isUse =
      role === "member" ||
      isDeclaration ||
      (isCompiled && (role === "key" || file.tokens.getText(index + 1) === "("));
    const isSelected = headWord
      ? headWord === to && (isUse || isCompiled || role === "key")
      : isUse;
    const hasKnownReceiver =
      role !== "member" ||
      declaration.isPackageScoped ||
      hasReceiverType(file.tokens, index, declaration.owner ?? "");
    // A use that head kept may now reach an overload, a trait's method or an inherited one.
    const isKeptUse = isCompiled ? isUse : role !== "reference";
    if (isSelected ? !hasKnownReceiver : isKeptUse)
      reportDoubt(`${file.path} has a use of the name that may belong to another type`);
    if (isSelected && !isUse && !isCompiled) reportDoubt(`${file.path} uses the name as a key`);
    return isSelected;
  });
}

/** Returns the reason why the name itself, not only the code behind it, may be observable. */
function findNameDoubt(
  context: RenameContext,
  rename: NameRename,
  editedFiles: ModuleFile[],
  editCount: number,
): string | undefined {
  const { from, to, declaration } = rename;
  const { file, owner, isNameObservable } = declaration;
  const isSource = ({ path }: ModuleFile): boolean => context.getKind(path) === "source";
  if (isNameObservable) return "a decorator, an attribute or a supertype may depend on the name";
  const [namespaceUse] = owner ? [] : findNamespaceUses(context, file.path);
  if (namespaceUse) return `${namespaceUse.path} uses ${file.path} as a value`;
  const isUnreferenced =
    editCount <= 1 && !getLanguage(file.path)?.isCompiled && !from.startsWith("_");
  if (isUnreferenced && (owner || findImplicitUse(context, file.path)))
    return "nothing refers to it, so a framework may call it by name";
  const reflecting = editedFiles
    .filter(isSource)
    .find(({ text }) => file.rules.reflectionPattern.test(text));
  if (reflecting) return `${reflecting.path} uses reflection`;
  const capturing = listUsers(context, rename, to).find((user) => {
    const isAffected = owner
      ? true
      : editedFiles.includes(user) ||
        isInScope(context, user, rename) ||
        user.moduleId === file.moduleId;
    const isConflict = ({ role }: Occurrence): boolean =>
      role !== "comment" &&
      role !== "string" &&
      (owner ? role !== "reference" || editedFiles.includes(user) : role !== "member");
    return (
      isAffected &&
      (findOccurrences(user, to).some(isConflict) ||
        user.getBindings().some(({ local }) => local === to))
    );
  });
  if (capturing) return `${capturing.path} already uses the name ${to}`;
  const mention = [from, to]
    .map(
      (word) =>
        listUsers(context, rename, word).find(
          (user) =>
            isSource(user) && findOccurrences(user, word).some((entry) => isLookup(user, entry)),
        )?.path ?? findMention(context, word),
    )
    .find(Boolean);
  return mention && `${mention} has the name in a string, a template or a config`;
}

function applyNameRenames(context: RenameContext, renames: NameRename[]): PassResult {
  const headGraph = getModuleGraph(context.head);
  const edits = new Map<string, TextEdit[]>();
  const renamedBindings = new Map<ImportBinding, ImportBinding>();
  const importers = new Set<ModuleFile>();
  const results = renames.map((rename) => {
    const { from, to, declaration } = rename;
    let [doubt, editCount]: [string | undefined, number] = [undefined, 0];
    const editedFiles = listUsers(context, rename, from).filter((file) => {
      const reportDoubt: ReportDoubt = (reason) => {
        if (context.getKind(file.path) === "source") doubt ??= reason;
      };
      const occurrences = (declaration.owner ? selectMemberUses : selectReferences)(
        context,
        file,
        rename,
        reportDoubt,
      );
      const bindings = file
        .getBindings()
        .filter(
          ({ name, specifier }) =>
            name === from &&
            (declaration.owner
              ? file.resolve(specifier) === declaration.file.path && file.rules.isNamedByFile
              : isExportRenamed(context, file.resolve(specifier), rename)),
        );
      for (const binding of bindings) {
        const keepsLocal = binding.local !== from || hasAlias(context, file.path, rename);
        renamedBindings.set(binding, {
          ...binding,
          name: to,
          local: keepsLocal ? binding.local : to,
        });
        importers.add(file);
      }
      edits.getOrInsert(file.path, []).push(
        ...occurrences.map(({ start, end, role }) => ({
          start,
          end,
          text: role === "shorthand" ? `${from}: ${to}` : to,
        })),
        ...createCommentEdits(file, headGraph.getFile(file.path)?.text ?? "", from, to),
      );
      editCount += occurrences.length + bindings.length;
      return occurrences.length + bindings.length > 0;
    });
    const colliding = renames.find((other) => other.to === to && other.from !== from);
    if (colliding) doubt ??= `${colliding.from} is renamed to ${to} too`;
    doubt ??= findNameDoubt(context, rename, editedFiles, editCount);
    return { kind: "name" as const, from, to, path: declaration.file.path, doubt };
  });
  for (const file of importers)
    edits
      .get(file.path)
      ?.push(
        ...createImportEdits(
          file,
          headGraph.getFile(file.path),
          (binding) => renamedBindings.get(binding) ?? binding,
        ),
      );
  return { tree: editTree(context.tree, edits), renames: results };
}

export const renameDeclarations = (context: RenameContext): PassResult =>
  applyNameRenames(context, findNameRenames(context, false));

/** Runs after the other passes, when a member's owner has its new name and file. */
export const renameMembers = (context: RenameContext): PassResult =>
  applyNameRenames(context, findNameRenames(context, true));
