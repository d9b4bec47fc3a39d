// Lists the mutants that the tests must kill for each changed line of one side.

import { readCodeFile } from "../../languages/read.ts";
import type { MutantCandidate } from "../mutation/plan.ts";
import { createEmptyInputMutants } from "./empty-input.ts";
import { createInsertionMutants } from "./insertions.ts";
import { findLineEdits, isMutabilityEdit, selectDependentMutants } from "./line-edits.ts";
import {
  createDefaultValueTiers,
  createEnclosingTrapMutants,
  createRemovalMutants,
  createTrapMutants,
  findRelatedLines,
} from "./line-mutants.ts";
import type { FileSide, MutableFile } from "./mutable-file.ts";
import { createEnumerationMutants, createRevertMutants } from "./substitutions.ts";
import { createValueMutants } from "./value-mutants.ts";

/**
 * The first tier that has a valid mutant decides: the requirement is met if the tests kill all of
 * that tier's valid mutants.
 */
export interface LineRequirement {
  path: string;
  line: number;
  tiers: MutantCandidate[][];
  /**
   * The index of the first tier that mutates another line. One kill in such a tier is enough: it
   * shows that the tests check what depends on this line.
   */
  firstRelatedTier?: number;
  /** Whether the requirement is met if no tier has a valid mutant. */
  isOptional: boolean;
}

const PUNCTUATION = /^[,;:()[\]{}]$/;

/** Returns the lines of the import statements, each with the line on which its statement starts. */
function findImportLines(file: MutableFile): Map<number, number> {
  const { tokens, structure } = file;
  const pattern = file.language?.importStatementPattern;
  const lines = new Map<number, number>();
  for (let line = 1; line <= (structure?.lineCount ?? 0); line++) {
    const match = pattern?.exec(file.getCode(line));
    if (match?.index !== 0 || /^\w/.test(match.input.slice(match[0].length))) continue;
    // A call or a variable can have the same name as the keyword.
    if (!match[0].includes("=") && structure?.getStatementLine(line) !== undefined) continue;
    const endLine = tokens.getLine(file.getLineSpan(line).to - 1);
    for (let inner = line; inner <= endLine; inner++) lines.set(inner, line);
  }
  return lines;
}

/**
 * An import needs no evidence of its own if it binds names that the file uses, because the lines
 * that use them count as changed. Otherwise it exists for its side effects, or as a re-export.
 */
function isImportForEffect({ file, other }: FileSide, line: number): boolean {
  const listImports = ({ source, languagePath }: MutableFile) =>
    readCodeFile(languagePath, source.text)?.getImports() ?? [];
  if (file.language?.isCompiled) return /(?:^|import )_ /.test(file.getCode(line));
  const otherImports = listImports(other);
  const isUnused = (name: string): boolean =>
    file.tokens.findOccurrences(name).length < 2 &&
    !otherImports.some(({ names }) => names.includes(name));
  return listImports(file).some(({ line: importLine, names, specifier }) => {
    if (importLine !== line) return false;
    return names.length > 0
      ? names.some(isUnused) && file.language?.directoryModulePattern?.test(file.source.file)
      : !otherImports.some((otherImport) => otherImport.specifier === specifier);
  });
}

/** An exclusion counts only if the base has it, on the same code: a reviewer has accepted it. */
function isExcluded({ file, other, isBase }: FileSide, line: number): boolean {
  return (
    file.excludedLines.has(line) &&
    (isBase ||
      other.excludedLines
        .values()
        .some((excluded) => other.getCode(excluded) === file.getCode(line)))
  );
}

/** Whether `line` only logs or continues a message, which `rgr mutate` leaves alone. */
function isSuppressed(file: MutableFile, line: number): boolean {
  const indexes = file
    .getIndexes(line)
    .filter((index) => !PUNCTUATION.test(file.tokens.getText(index)));
  return indexes.length > 0 && indexes.every((index) => file.collector.isSuppressed(index));
}

const isPunctuation = (file: MutableFile, line: number): boolean =>
  file.getTexts(line).every((text) => PUNCTUATION.test(text));

/** Enabling a lint cannot change behaviour. Its removal lowers a check, so that stays refused. */
function isAddedLintLevel({ file, isBase }: FileSide, line: number): boolean {
  const { tokens, rules } = file;
  const [first = 0] = file.getIndexes(line);
  const parent = tokens.getParent(first);
  const isListItem = tokens.getText(parent) === "(" && /^[\w:, ]*$/.test(file.getCode(line));
  const code = file.getCode(isListItem ? tokens.getLine(parent) : line);
  return !isBase && rules.lintLevel?.test(code) === true;
}

/** A bracket that moved alone changes which block its neighbours are in. */
function findBracketNeighbours(file: MutableFile, other: MutableFile): number[] {
  const { tokens, changedLines } = file;
  const hasChangedOpener = (line: number): boolean =>
    file
      .getIndexes(line)
      .some(
        (index) =>
          tokens.getMatch(index) !== index &&
          tokens.getLine(tokens.getMatch(index)) !== line &&
          changedLines.includes(tokens.getLine(tokens.getMatch(index))),
      );
  const hasCode = (side: MutableFile): boolean =>
    side.changedLines.some((line) => !isPunctuation(side, line));
  if (hasCode(file) || hasCode(other)) return [];
  return changedLines
    .filter((line) => file.getIndexes(line).length > 0 && !hasChangedOpener(line))
    .flatMap((line) => {
      const indexes = file.getIndexes(line);
      return [(indexes[0] ?? 0) - 1, (indexes.at(-1) ?? 0) + 1].map((index) =>
        tokens.getLine(index),
      );
    });
}

function planCodeLine(side: FileSide, line: number): Omit<LineRequirement, "path" | "line">[] {
  const { file, other, otherFiles } = side;
  const getMutants = (mutatedLine: number): MutantCandidate[] =>
    isExcluded(side, mutatedLine) ? [] : file.getMutants(mutatedLine);
  const edits = findLineEdits(side, line);
  if (isMutabilityEdit(side, edits)) return [];
  const ownMutants = [
    ...createRevertMutants(side, edits),
    ...createInsertionMutants(side, edits),
    ...createEnumerationMutants(side, line),
    ...(isExcluded(side, line) ? [] : createValueMutants(side, line)),
    ...(side.isBase ? [] : createEmptyInputMutants(side, line)),
    ...getMutants(line),
  ];
  const isMovedLogging =
    isSuppressed(file, line) &&
    (other.countLines(file.getCode(line)) >= file.countLines(file.getCode(line)) ||
      otherFiles.some((otherFile) =>
        otherFile.changedLines.some((otherLine) => isSuppressed(otherFile, otherLine)),
      ));
  if (isMovedLogging || isExcluded(side, line)) return [{ tiers: [ownMutants], isOptional: true }];
  const ownTiers = [
    selectDependentMutants(side, edits, ownMutants),
    ownMutants,
    createRemovalMutants(file, line),
    ...createDefaultValueTiers(file, line),
  ];
  const isExecutable = file.structure?.getStatementLine(line) !== undefined;
  // If a declaration cannot be removed, the compiler checks it against the code that uses it.
  const isCompilerChecked =
    !isExecutable && !file.structure?.getSymbol(line) && file.language?.isCompiled === true;
  return [
    {
      tiers: [
        ...ownTiers,
        ...findRelatedLines(file, line).map((related) =>
          file.getMutants(related).length > 0
            ? getMutants(related)
            : createRemovalMutants(file, related),
        ),
        createEnclosingTrapMutants(file, line),
      ],
      firstRelatedTier: ownTiers.length,
      isOptional: isCompilerChecked && ownTiers.flat().length > 0,
    },
    { tiers: [...ownTiers, createTrapMutants(file, line)], isOptional: true },
  ];
}

export function planSide(side: FileSide): LineRequirement[] {
  const { file, other } = side;
  const path = file.source.file;
  const importLines = findImportLines(file);
  const textLines = file.source.text.split("\n");
  const lines = new Set([...file.changedLines, ...findBracketNeighbours(file, other)]);
  return [...lines].flatMap((line) => {
    const indexes = file.getIndexes(line);
    const isDocumentation =
      indexes.length === 0 ||
      (indexes.length === 1 &&
        file.tokens.getKind(indexes[0] ?? 0) === "string" &&
        file.structure?.getStatementLine(line) === undefined &&
        !importLines.has(line));
    // Only a directive or a doctest differs here. It is new behaviour, unless its whole file is
    // new.
    if (isDocumentation)
      return other.source.text === "" || textLines[line - 1]?.trim() === ""
        ? []
        : [{ path, line, tiers: [], isOptional: false }];
    if (isPunctuation(file, line) || file.rules.inertLine?.test(file.getCode(line))) return [];
    if (isAddedLintLevel(side, line)) return [];
    if (!importLines.has(line))
      return planCodeLine(side, line).map((requirement) => ({ path, line, ...requirement }));
    if (!isImportForEffect(side, line)) return [];
    const { compilerOption, emptyStatement } = file.rules;
    const replacement = compilerOption?.pattern.test(file.getCode(line))
      ? compilerOption.trapStatement
      : emptyStatement;
    const removal = file.createMutant(file.getLineSpan(line), replacement, "removal");
    return [{ path, line, tiers: [removal], isOptional: false }];
  });
}
