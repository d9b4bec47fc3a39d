// Finds the code for compilers older than the package's `rust-version`: the `cfg` options that the
// build script sets only for those, and the items and statements that such an option selects.

import { getOffsetRange } from "../../../syntax/equivalence/edits.ts";
import { readNearestManifest } from "../../../syntax/equivalence/manifest.ts";
import type { OffsetRange, SourceFile } from "../../../syntax/equivalence/rules.ts";
import type { Span, TokenList } from "../../../syntax/token-list.ts";
import { joinPath } from "../../../system/files.ts";
import { findRustItems } from "../items.ts";
import { findPackageRoot, MANIFEST } from "../package-root.ts";

const VERSION_CHECK =
  /\bif (\w+) < (\d+) \{(?:\s*\/\/.*)*\s*println!\("cargo::?rustc-cfg=(\w+)"\);\s*\}(?!\s*else)/g;

const getScriptPath = ({ files, path }: SourceFile): string =>
  joinPath(findPackageRoot(files, path) ?? "", "build.rs");

/** Returns the checks of the base's build script that head deleted, and that are always false. */
function findObsoleteChecks(before: SourceFile, after: SourceFile): RegExpExecArray[] {
  const [script = "", headScript = ""] = [before, after].map(({ files }) =>
    files.readText(getScriptPath(before))?.replaceAll("\r\n", "\n"),
  );
  const manifest = script && readNearestManifest(after, MANIFEST);
  const minimum = Number(/^rust-version\s*=\s*"1\.(\d+)/m.exec(manifest)?.[1] ?? -1);
  return [...script.matchAll(VERSION_CHECK)].filter(
    ([, variable, minor, option]) =>
      Number(minor) <= minimum &&
      new RegExp(String.raw`\blet \S*\b${variable}\b\S* = (?:match )?rustc_minor`).test(script) &&
      script.split(`rustc-cfg=${option}`).length === 2 &&
      !headScript.includes(`rustc-cfg=${option}`),
  );
}

/**
 * Returns the item, statement or list item that the attribute at `from` applies to, with its
 * attributes.
 */
function findAttributeTarget(tokens: TokenList, from: number): Span | undefined {
  const item = findRustItems(tokens).find(({ attributes }) =>
    attributes.some((attribute) => attribute.from === from + 2),
  );
  if (item && /^(?:fn|impl|mod|use|trait|struct|enum|const|static|type)$/.test(item.keyword))
    return item;
  const next = tokens.getNext(from + 1);
  if (tokens.getText(next) === "{") return { from, to: tokens.getNext(next) };
  const isStatement = /^(?:let|return)$/.test(tokens.getText(next));
  const end = tokens.skipUntil(next, isStatement ? ";" : /^[,;]$/);
  // With a block, type arguments or a closure, a list item may end elsewhere.
  const isCertain = isStatement || !tokens.hasTopLevel({ from: next, to: end }, /^[{<|]$/);
  return isCertain && !tokens.isClosing(end) ? { from, to: end + 1 } : undefined;
}

/** Returns the tokens to delete, if `index` is the whole condition of an attribute, or negated. */
function foldAttribute(tokens: TokenList, index: number): Span[] {
  const isTrue = tokens.hasSequence(index - 2, "not", "(");
  const open = index - (isTrue ? 3 : 1);
  const bracket = open - 2;
  if (tokens.getText(open) !== "(" || tokens.getText(bracket) !== "[") return [];
  const from = bracket - (tokens.getText(bracket - 1) === "!" ? 2 : 1);
  const attribute = { from, to: tokens.getNext(bracket) };
  const close = tokens.getMatch(open);
  if (tokens.getText(open - 1) === "cfg")
    return isTrue ? [attribute] : [findAttributeTarget(tokens, from) ?? []].flat();
  if (tokens.getText(open - 1) !== "cfg_attr") return [];
  return isTrue
    ? [
        { from: open - 1, to: index + 3 },
        { from: close, to: close + 1 },
      ]
    : [attribute];
}

export function findObsoleteCode(before: SourceFile, after: SourceFile): OffsetRange[] {
  const { tokens, path } = before;
  return findObsoleteChecks(before, after).flatMap(({ 0: check, 3: option = "", index: start }) => {
    if (path === getScriptPath(before)) return [{ start, end: start + check.length }];
    if (after.tokens.findOccurrences(option).length > 0) return [];
    return tokens
      .findOccurrences(option)
      .flatMap((index) => foldAttribute(tokens, index))
      .map((span) => getOffsetRange(tokens, span));
  });
}
