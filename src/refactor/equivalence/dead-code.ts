// Erases the unreferenced declarations and imports that only one version of a file has.

import type { Binding, Declaration, NormalizedSource } from "../../syntax/equivalence/rules.ts";

const WORD = /[\p{ID_Continue}$]+/gu;

/** Returns the `candidates` that no other code refers to, directly or through other candidates. */
function findUnreferenced({ tokens }: NormalizedSource, candidates: Declaration[]): Declaration[] {
  const targets = Map.groupBy(candidates, ({ binding, name }): Binding | string => binding ?? name);
  const hasNameTargets = candidates.some(({ binding }) => !binding);
  const owners = new Array<Declaration | undefined>(tokens.length);
  for (const candidate of candidates.toSorted((a, b) => a.from - b.from || b.to - a.to))
    owners.fill(candidate, candidate.from, candidate.to);

  const references = new Map<Declaration | undefined, Declaration[]>();
  tokens.forEach(({ text, binding, erasedAs }, index) => {
    if (erasedAs) return;
    // A string counts, because reflection and format strings refer to names.
    const words = hasNameTargets ? [text, ...(text.match(WORD) ?? [])] : [];
    for (const key of binding ? [binding, ...words] : words)
      for (const target of targets.get(key) ?? [])
        references.getOrInsert(owners[index], []).push(target);
  });
  const referenced = new Set(references.get(undefined));
  for (const declaration of referenced)
    for (const target of references.get(declaration) ?? []) referenced.add(target);
  return candidates.filter((candidate) => !referenced.has(candidate));
}

/**
 * Marks the tokens of `source`. A declaration that `other` has too is left to be compared, so that
 * an edit to it remains. An import is not erased if `isAdded` and it loads a new module.
 */
export function eraseDeadCode(source: NormalizedSource, other: NormalizedSource, isAdded: boolean) {
  const getKey = ({ name, signature = "" }: Declaration): string => `${name} ${signature}`;
  const otherKeys = new Set(other.declarations.map(getKey));
  const otherModules = new Set(other.declarations.map(({ loadedModule }) => loadedModule));
  const candidates = source.declarations.filter(
    (declaration) =>
      !otherKeys.has(getKey(declaration)) &&
      !(isAdded && declaration.loadedModule && !otherModules.has(declaration.loadedModule)) &&
      declaration.isRemovable?.(),
  );
  if (candidates.length === 0) return;
  for (const { from, to, isImport } of findUnreferenced(source, candidates))
    for (const token of source.tokens.slice(from, to))
      if (!token.isDirective) token.erasedAs = isImport ? "imports" : "dead-code";
}
