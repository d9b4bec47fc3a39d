// Finds the test-only regions of a Rust source file, and inserts them into another version of the
// file.

import type { TokenList } from "../../syntax/token-list.ts";
import type { TextRegion } from "../../syntax/types.ts";
import {
  findRustItems,
  getItemAncestry,
  hasInnerCfgTest,
  isMacroCall,
  type RustItem,
} from "./items.ts";
import { tokenizeRust } from "./syntax.ts";

const TEST_ATTRIBUTE_HINT = /#!?\s*\[[^\]]*(?:test|quickcheck)/;
const WHOLE_FILE = "";

function getTokenEndOffset(tokens: TokenList, index: number): number {
  const token = tokens.all[index];
  return token ? token.start + token.text.length : 0;
}

/**
 * The region includes the comment above the item, because a dangling doc comment is a compile
 * error.
 */
function getItemStartOffset(text: string, tokens: TokenList, { from }: RustItem): number {
  const [gapStart, start] = [getTokenEndOffset(tokens, from - 1), tokens.all[from]?.start ?? 0];
  const comment = /(?<=(?:^|\n)[ \t]*)(?:\/\/\/|\/\*\*|(?:\/\/(?!!).*\r?\n[ \t]*)+$)/.exec(
    text.slice(gapStart, start),
  );
  return comment ? gapStart + comment.index : start;
}

function getItemHeader(
  tokens: TokenList,
  { keyword, keywordIndex, name, body, to }: RustItem,
): string {
  if (/^(?:mod|fn|struct|enum|const|static|type|trait)$/.test(keyword)) return `${keyword} ${name}`;
  return tokens.joinText({ from: keywordIndex, to: body < 0 ? to : body }, " ");
}

export const getItemKey = (tokens: TokenList, item: RustItem): string =>
  getItemAncestry(item)
    .map((outer) => getItemHeader(tokens, outer))
    .join("\n");

export function findRustTestRegions(text: string): TextRegion[] {
  if (!TEST_ATTRIBUTE_HINT.test(text)) return [];
  const tokens = tokenizeRust(text);
  if (hasInnerCfgTest(tokens, -1)) return [{ start: 0, end: text.length, key: WHOLE_FILE }];
  const items = findRustItems(tokens);
  // A macro call such as `proptest! { #[test] … }` is test-only.
  const hasOnlyTests = (call: RustItem): boolean => {
    const inner = isMacroCall(call) ? items.filter(({ parent }) => parent === call) : [];
    return inner.length > 0 && inner.every(({ hasCfgTest }) => hasCfgTest);
  };
  const isRegion = (item: RustItem): boolean => item.hasCfgTest || hasOnlyTests(item);
  return items
    .filter(
      (item) =>
        isRegion(item) &&
        !getItemAncestry(item.parent).some(
          (outer) => isRegion(outer) || outer.keyword === "macro_rules",
        ),
    )
    .map((item) => ({
      start: getItemStartOffset(text, tokens, item),
      end: getTokenEndOffset(tokens, item.to - 1),
      key: getItemKey(tokens, item),
    }));
}

/**
 * Inserts `region` into its original module or `impl` block, and creates that block if `text` lacks
 * it.
 */
export function insertRustTestRegion(text: string, region: { key: string; text: string }): string {
  if (region.key === WHOLE_FILE) return region.text + text;
  const tokens = tokenizeRust(text);
  const items = findRustItems(tokens);
  const scopes = region.key.split("\n").slice(0, -1);
  let container: RustItem | undefined;
  while (scopes.length > 0) {
    const inner = items.find(
      (item) =>
        item.parent === container && item.body >= 0 && getItemHeader(tokens, item) === scopes[0],
    );
    if (!inner) break;
    container = inner;
    scopes.shift();
  }
  const wrapped = scopes.reduceRight((inner, header) => `${header} {\n${inner}\n}`, region.text);
  // A macro must be defined before it is used.
  const definesMacros = /^[^{]*\b(?:macro_use|macro_rules)\b/.test(region.text);
  const first = definesMacros ? items.find(({ parent }) => parent === container) : undefined;
  const end = (container && tokens.all[tokens.getMatch(container.body)]?.start) ?? text.length;
  const offset = first ? getItemStartOffset(text, tokens, first) : end;
  return `${text.slice(0, offset)}\n${wrapped}\n${text.slice(offset)}`;
}
