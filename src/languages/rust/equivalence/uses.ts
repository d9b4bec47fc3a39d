// Describes each name in a Rust `use` tree as a declaration of its own, so that the grouping and
// order of the imports do not matter.

import type { SourceEditor } from "../../../syntax/equivalence/editor.ts";
import type { Declaration } from "../../../syntax/equivalence/rules.ts";
import type { Span, TokenList } from "../../../syntax/token-list.ts";
import type { RustItem } from "../items.ts";

export interface UseLeaf extends Span {
  /** The name that it binds, or `*`. */
  name: string;
  path: string;
}

export function findUseLeaves(tokens: TokenList, tree: Span, prefix = ""): UseLeaf[] {
  const open = tokens.findIndex(tree, "{");
  if (open >= 0)
    return tokens
      .getItems(open)
      .flatMap((item) =>
        findUseLeaves(tokens, item, prefix + tokens.joinText({ ...tree, to: open })),
      );
  const [path = "", alias] = tokens.split(tree, "as").map((part) => tokens.joinText(part));
  // `std` re-exports these two crates.
  const fullPath = (prefix + path).replace(/^(?:core|alloc)::/, "std::");
  const name = alias ?? fullPath.replace(/::self$/, "").replace(/.*::/, "");
  return [{ ...tree, name, path: fullPath }];
}

export const getUseTree = ({ keywordIndex, to }: RustItem): Span => ({
  from: keywordIndex + 1,
  to: to - 1,
});

/** `isRemovable` decides for a private import. */
export function declareUses(
  editor: SourceEditor,
  item: RustItem,
  isRemovable: (leaf: UseLeaf) => boolean,
): Declaration[] {
  const { tokens, replacements } = editor;
  const leaves = findUseLeaves(tokens, getUseTree(item));
  const prefix = tokens
    .slice({ from: item.from, to: item.keywordIndex })
    .filter((_, offset) => !editor.isErased(item.from + offset))
    .map(({ text }) => text)
    .join(" ");
  const isPublic = tokens.hasTopLevel({ from: item.from, to: item.keywordIndex }, "pub");
  return leaves.map((leaf, position) => {
    const from = position === 0 ? item.from : leaf.from;
    const to = leaves[position + 1]?.from ?? item.to;
    const signature = `${prefix} use ${leaf.path}`;
    for (let index = from; index < to; index++) replacements.set(index, []);
    // One word, so that the path does not count as a use of another import.
    replacements.set(leaf.from, [
      signature.replaceAll(/\W/g, (text) => `$${text.charCodeAt(0)}$`),
      leaf.name,
      ";",
    ]);
    // The first segment of the path may be such a use.
    replacements.get(leaf.from)?.unshift(leaf.path.replace(/::.*/, ""));
    return {
      from,
      to,
      name: leaf.name,
      signature,
      isImport: true,
      isRemovable: () => !isPublic && isRemovable(leaf),
    };
  });
}
