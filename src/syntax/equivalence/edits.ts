// Builds a `NormalizedSource` from a file's significant tokens and a language's edits to them.

import { countNewlines } from "../lines.ts";
import type { Span, TokenList } from "../token-list.ts";
import { getTokenEndOffset, type SignificantToken } from "../trivia/rules.ts";
import type {
  Binding,
  CodeToken,
  Declaration,
  EquivalenceKind,
  NormalizedSource,
  OffsetRange,
  SourceFile,
} from "./rules.ts";

/** Every index refers to `SourceFile.tokens`. */
export interface SourceEdits {
  erasures?: (Span & { kind: EquivalenceKind })[];
  /** The identifiers that declare or refer to a binding. Any other is compared by its text. */
  bindings?: Map<number, Binding>;
  /** The canonical form of a token, such as `["x", ":", binding]` for a shorthand field. */
  replacements?: Map<number, (string | Binding)[]>;
  /**
   * Each includes the directives above it. The implicit line breaks around it are dropped, but not
   * a line break that is a token.
   */
  declarations?: Declaration[];
}

export function getOffsetRange({ all }: TokenList, { from, to }: Span): OffsetRange {
  const [first, last] = [all[from], all[to - 1]];
  return first && last
    ? { start: first.start, end: getTokenEndOffset(last) }
    : { start: 0, end: 0 };
}

/** Groups the significant tokens by the index of the lexer token that each belongs to. */
function groupByTokenIndex({ tokens, significantTokens }: SourceFile): SignificantToken[][] {
  const groups = Array.from({ length: tokens.all.length + 1 }, (): SignificantToken[] => []);
  let index = 0;
  for (const token of significantTokens) {
    while ((tokens.all[index]?.start ?? Infinity) < (token.start ?? -1)) index++;
    const isTrailing = token.reason === "directive" && token.text.startsWith("trailing ");
    if (token.start !== undefined) groups[isTrailing && index > 0 ? index - 1 : index]?.push(token);
  }
  return groups;
}

export function applySourceEdits(source: SourceFile, edits: SourceEdits = {}): NormalizedSource {
  const { erasures = [], bindings, replacements, declarations = [] } = edits;
  const erasedKinds = new Array<EquivalenceKind | undefined>(source.tokens.all.length);
  for (const { from, to, kind } of erasures) erasedKinds.fill(kind, from, to);
  const boundaries = new Set(declarations.flatMap(({ from, to }) => [from, to]));
  const tokens: CodeToken[] = source.significantTokens
    .filter(({ start }) => start === undefined)
    .map(({ text, line }) => ({ text, line }));

  const outputIndexes = groupByTokenIndex(source).map((group, index) => {
    const outputIndex = tokens.length;
    const [lexed, erasedAs] = [source.tokens.all[index], erasedKinds[index]];
    const binding = bindings?.get(index);
    for (const { text, line, start, reason } of group) {
      if (reason === "line-break") {
        if (!boundaries.has(index)) tokens.push({ text, line, erasedAs });
      } else if (!lexed || start !== lexed.start)
        tokens.push(
          // A doctest is a test, which the regression proof runs in both versions.
          reason === "doctest"
            ? { text, line, erasedAs: "doctest" }
            : { text, line, isDirective: reason === "directive" },
        );
      else {
        const endLine = lexed.kind === "operator" ? line : line + countNewlines(lexed.text);
        for (const part of replacements?.get(index) ?? [binding ?? text])
          tokens.push(
            typeof part === "string"
              ? { text: part, line, endLine, erasedAs }
              : { text: part.name, line, binding: part, erasedAs },
          );
      }
    }
    return outputIndex;
  });

  const toOutputIndex = (index: number): number => outputIndexes[index] ?? tokens.length;
  return {
    tokens,
    declarations: declarations.map((declaration) => ({
      ...declaration,
      from: toOutputIndex(declaration.from),
      to: toOutputIndex(declaration.to),
      anchor: declaration.anchor === undefined ? undefined : toOutputIndex(declaration.anchor),
    })),
  };
}
