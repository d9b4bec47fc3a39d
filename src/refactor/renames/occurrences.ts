// Finds the occurrences of a word in a file, and what the branch did with each.

import { getTokenEnd, type OccurrenceRole } from "../../syntax/rename-rules.ts";
import { containsIndex } from "../../syntax/token-list.ts";
import type { ModuleFile } from "./module-graph.ts";
import { getLineRange, sliceText, type TextEdit, type TextRange } from "./text-edits.ts";

export interface Occurrence extends TextRange {
  /** The index of the token that contains it, or that precedes its comment. */
  index: number;
  role: OccurrenceRole;
}

const CONTEXT_OFFSETS = [-3, -2, -1, 1, 2, 3];

export const createWordPattern = (word: string): RegExp =>
  new RegExp(String.raw`(?<![\p{L}\p{N}_$#])${RegExp.escape(word)}(?![\p{L}\p{N}_$])`, "gu");

/** Omits the occurrences in import statements and in the package clause. */
export function findOccurrences(file: ModuleFile, word: string): Occurrence[] {
  const { text, tokens, rules } = file;
  let index = -1;
  return [...text.matchAll(createWordPattern(word))].flatMap(({ index: start }) => {
    while ((tokens.all[index + 1]?.start ?? Infinity) <= start) index++;
    const { imports, packageName } = file.getSyntax();
    if (start >= getTokenEnd(tokens, index))
      return [{ start, end: start + word.length, index, role: "comment" }];
    if ([...imports, packageName].some((span) => span && containsIndex(span, index))) return [];
    const role = rules.getRole(tokens, index, text.slice(tokens.all[index]?.start, start));
    return [{ start, end: start + word.length, index, role }];
  });
}

/** Returns the id of the module that qualifies the member at `occurrence`, as in `module.name`. */
export function findQualifier(
  file: ModuleFile,
  { start, index }: Occurrence,
): (TextRange & { moduleId: string }) | undefined {
  const { text, tokens } = file;
  const reference = file.getSyntax().references.findLast(({ end }) => end < start);
  // The second alternative is a call such as `spyOn(module, "name")`.
  const isDirect =
    reference &&
    /^(?:["']?\)*\s*(?:\??\.|::|:)\s*|,\s*["'])$/.test(text.slice(reference.end, start));
  const binding = file
    .getBindings()
    .find(
      ({ local, name = "default" }) =>
        name === "default" && local !== "" && local === tokens.getText(index - 2),
    );
  const moduleId = isDirect
    ? file.resolve(reference.specifier)
    : binding && file.resolve(binding.specifier);
  if (moduleId === undefined || (!isDirect && tokens.getText(index - 3) === ".")) return undefined;
  const range = isDirect
    ? reference
    : { start: tokens.all[index - 2]?.start ?? 0, end: getTokenEnd(tokens, index - 2) };
  return { start: range.start, end: range.end, moduleId };
}

/**
 * Returns the word that `headFile` has in place of each occurrence of `from` in `file`: `from`,
 * `to`, or none if the surrounding tokens changed too. The words in `ignored` match each other.
 */
export function alignOccurrences(
  file: ModuleFile,
  headFile: ModuleFile | undefined,
  { from, to }: { from: string; to: string },
  ignored: ReadonlySet<string>,
): (Occurrence & { headWord?: string })[] {
  const getContext = ({ tokens }: ModuleFile, { index, role }: Occurrence): string =>
    role === "comment"
      ? ""
      : CONTEXT_OFFSETS.map((offset) => tokens.getText(index + offset))
          .map((text) => (ignored.has(text) ? "" : text))
          .join(" ");
  const headOccurrences = headFile
    ? [from, to]
        .flatMap((word) =>
          findOccurrences(headFile, word).map((entry) => ({
            ...entry,
            word,
            context: getContext(headFile, entry),
          })),
        )
        .sort((a, b) => a.start - b.start)
    : [];
  const byContext = Map.groupBy(headOccurrences, ({ context }) => context);
  return findOccurrences(file, from).map((occurrence) => {
    const context = getContext(file, occurrence);
    return { ...occurrence, headWord: context ? byContext.get(context)?.shift()?.word : undefined };
  });
}

/** Renames `from` in the comments, doctests included, in which `headText` no longer has it. */
export function createCommentEdits(
  file: ModuleFile,
  headText: string,
  from: string,
  to: string,
): TextEdit[] {
  const isRenamed = ({ start }: Occurrence): boolean => {
    const line = sliceText(file.text, getLineRange(file.text, start)).trim();
    return !headText.includes(line) && headText.includes(to);
  };
  return findOccurrences(file, from)
    .filter((occurrence) => occurrence.role === "comment" && isRenamed(occurrence))
    .map(({ start, end }) => ({ start, end, text: to }));
}

/** A word in a sentence is not looked up, but one in a path or a template may be. */
export const isLookup = ({ text }: ModuleFile, { role, start, end }: Occurrence): boolean =>
  role === "string" && !(text[start - 1] === " " || /^ \w/.test(text.slice(end, end + 2)));
