// Groups the occurrences of declared names into bindings, given the scope of each declaration.

import { createLazy } from "../memoize.ts";
import { containsIndex, type Span } from "../token-list.ts";
import type { SourceEditor } from "./editor.ts";
import type { Binding } from "./rules.ts";

export interface ScopedName {
  /** The token that declares the name. */
  index: number;
  /** Tokens that certainly see the declaration. */
  scope: Span;
  /** Contains all tokens that may see it. Defaults to `scope` and `index`. */
  region?: Span;
  /** Defaults to true. */
  isRenamable?: boolean;
  /** A further condition of a rename, which may read other files and so is evaluated on demand. */
  isPrivate?(): boolean;
}

/** Most names are the same in both versions, and then `isRenamable` is never called. */
export function createLazyBinding(name: string, isRenamable: () => boolean): Binding {
  const getResult = createLazy(isRenamable);
  return {
    name,
    get isRenamable() {
      return getResult();
    },
  };
}

/** "unrelated" is certainly not a variable: a member or a keyword argument, for example. */
export type NameRole = "variable" | "unrelated" | "unknown";

/** A string literal as alternating text and variable names. Starts and ends with text. */
export type TemplateParts = string[];

export interface NameRules {
  getRole(index: number): NameRole;
  /** The string literals that interpolate variables, by index. */
  templates?: Map<number, TemplateParts>;
  /** Returns the words in the string literal at `index` that may name a variable in another way. */
  findUncertainWords?(index: number): string[];
}

interface Group extends Span {
  names: ScopedName[];
}

const getExtent = ({ index, scope }: ScopedName): Span => ({
  from: Math.min(index, scope.from),
  to: Math.max(index + 1, scope.to),
});

function groupOverlapping(names: ScopedName[], getSpan: (name: ScopedName) => Span): Group[] {
  const groups: Group[] = [];
  for (const name of names.toSorted((a, b) => getSpan(a).from - getSpan(b).from)) {
    const [{ from, to }, last] = [getSpan(name), groups.at(-1)];
    if (last && from < last.to) {
      last.to = Math.max(last.to, to);
      last.names.push(name);
    } else groups.push({ from, to, names: [name] });
  }
  return groups;
}

type Occurrence = [index: number, role: NameRole];

function findStringOccurrences(
  editor: SourceEditor,
  { getRole, templates, findUncertainWords }: NameRules,
): Map<string, Occurrence[]> {
  const occurrences = new Map<string, Occurrence[]>();
  for (const [index, { kind }] of editor.tokens.all.entries()) {
    if (kind !== "string" || editor.isErased(index)) continue;
    for (const word of findUncertainWords?.(index) ?? [])
      occurrences.getOrInsert(word, []).push([index, "unknown"]);
    for (const [position, part] of templates?.get(index)?.entries() ?? [])
      if (position % 2 === 1) occurrences.getOrInsert(part, []).push([index, getRole(index)]);
  }
  return occurrences;
}

/**
 * Declarations of one name with overlapping scopes share a binding, so shadowing needs no analysis:
 * renaming them all together preserves it. If any occurrence in their region may refer to something
 * else, the binding is not renamable.
 */
export function bindScopedNames(editor: SourceEditor, names: ScopedName[], rules: NameRules): void {
  const { tokens } = editor;
  const stringOccurrences = findStringOccurrences(editor, rules);
  const declared = new Set(names.map(({ index }) => index));
  const getRole = (index: number): NameRole =>
    editor.isErased(index) ? "unrelated" : declared.has(index) ? "variable" : rules.getRole(index);
  const stringBindings = new Map<string, Binding>();

  const bindRegion = (name: string, region: Group): void => {
    const occurrences = [
      ...tokens.findOccurrences(name, region).map((index): Occurrence => [index, getRole(index)]),
      ...(stringOccurrences.get(name) ?? []).filter(([index]) => containsIndex(region, index)),
    ].filter(([, role]) => role !== "unrelated");
    const isCertain = occurrences.every(
      ([index, role]) =>
        role === "variable" &&
        region.names.some((other) => other.index === index || containsIndex(other.scope, index)),
    );
    for (const group of isCertain ? groupOverlapping(region.names, getExtent) : [region]) {
      const binding = createLazyBinding(
        name,
        () =>
          isCertain &&
          group.names.every(
            (other) => other.isRenamable !== false && (other.isPrivate?.() ?? true),
          ),
      );
      for (const [index] of occurrences) {
        if (!containsIndex(group, index)) continue;
        if (tokens.isWord(index)) editor.bindings.set(index, binding);
        else stringBindings.set(`${index} ${name}`, binding);
      }
    }
  };

  for (const [name, sameNames] of Map.groupBy(names, ({ index }) => tokens.getText(index)))
    if (name !== "_")
      for (const region of groupOverlapping(sameNames, (other) => other.region ?? getExtent(other)))
        bindRegion(name, region);
  // The quotes keep a part from being equal to a token of code.
  for (const [index, parts] of rules.templates ?? [])
    editor.replacements.set(
      index,
      parts.map((part, position) =>
        position % 2 === 0 ? `'${part}'` : (stringBindings.get(`${index} ${part}`) ?? part),
      ),
    );
}

export const listWords = (text: string): string[] => text.match(/[\p{L}_][\p{L}\p{N}_]*/gu) ?? [];
