// Collects a language's edits to one file, so that each step can see those of the earlier steps.

import type { Span, TokenList } from "../token-list.ts";
import { applySourceEdits } from "./edits.ts";
import type {
  Binding,
  Declaration,
  EquivalenceKind,
  NormalizedSource,
  SourceFile,
} from "./rules.ts";

export class SourceEditor {
  readonly source: SourceFile;
  readonly tokens: TokenList;
  readonly bindings = new Map<number, Binding>();
  readonly replacements = new Map<number, (string | Binding)[]>();
  readonly declarations: Declaration[] = [];
  readonly #erasures: (Span & { kind: EquivalenceKind })[] = [];
  readonly #erased: Uint8Array;

  constructor(source: SourceFile) {
    this.source = source;
    this.tokens = source.tokens;
    this.#erased = new Uint8Array(source.tokens.all.length);
  }

  erase({ from, to }: Span, kind: EquivalenceKind): void {
    this.#erasures.push({ from, to, kind });
    this.#erased.fill(1, from, to);
  }

  eraseToken(index: number, kind: EquivalenceKind): void {
    this.erase({ from: index, to: index + 1 }, kind);
  }

  /** Erases the bracket at `open` and its match, but not their contents. */
  eraseBrackets(open: number, kind: EquivalenceKind): void {
    this.eraseToken(open, kind);
    this.eraseToken(this.tokens.getMatch(open), kind);
  }

  isErased(index: number): boolean {
    return this.#erased[index] === 1;
  }

  /** Binds the `indexes` that have no binding yet to the import of `origin`. */
  bindImport(name: string, origin: string, indexes: readonly number[]): void {
    const binding = { name, origin, isRenamable: false };
    for (const index of indexes) this.bindings.getOrInsert(index, binding);
  }

  /** Removes digit separators and uses lowercase, neither of which changes a number's value. */
  normalizeNumbers(isVerbatim?: (index: number) => boolean): void {
    for (const [index, { kind, text }] of this.tokens.all.entries())
      if (kind === "number" && !isVerbatim?.(index))
        this.replacements.set(index, [text.replace(/(?<=\w)_+(?=\w)/g, "").toLowerCase()]);
  }

  /** Adds `declarations`, so that those with only erased tokens between them can be reordered. */
  declareRuns(declarations: Declaration[]): void {
    let previous: Declaration | undefined;
    for (const declaration of declarations) {
      const isAdjacent = this.#erased.subarray(previous?.to, declaration.from).every(Boolean);
      const anchor = previous && isAdjacent ? previous.anchor : declaration.from;
      previous = { ...declaration, anchor };
      this.declarations.push(previous);
    }
  }

  apply(): NormalizedSource {
    const { bindings, replacements, declarations } = this;
    const erasures = this.#erasures;
    return applySourceEdits(this.source, { erasures, bindings, replacements, declarations });
  }
}
