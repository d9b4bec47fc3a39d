// Puts the movable declarations that two versions of a file share into the same order.

import type { CodeToken, Declaration, NormalizedSource } from "../../syntax/equivalence/rules.ts";
import { getAnonymousKey } from "./token-diff.ts";

interface DeclarationNode extends Declaration {
  children: DeclarationNode[];
  /** Set if it is to be moved: its position among the declarations with the same anchor. */
  rank?: number;
}

function buildTree({ tokens, declarations }: NormalizedSource): DeclarationNode {
  const root: DeclarationNode = { name: "", from: 0, to: tokens.length, children: [] };
  const ancestors = [root];
  for (const declaration of declarations.toSorted((a, b) => a.from - b.from || b.to - a.to)) {
    while ((ancestors.at(-1)?.to ?? Infinity) < declaration.to) ancestors.pop();
    const node: DeclarationNode = { ...declaration, children: [] };
    ancestors.at(-1)?.children.push(node);
    ancestors.push(node);
  }
  return root;
}

const getName = ({ name, signature = "" }: Declaration): string => `${name} ${signature}`;

/** Pairs by name, and then by content, which finds the renamed declarations. */
function pairChildren(
  before: DeclarationNode,
  after: DeclarationNode,
  getContent: (node: DeclarationNode, isBefore: boolean) => string,
): Map<DeclarationNode, DeclarationNode> {
  const pairs = new Map<DeclarationNode, DeclarationNode>();
  for (const getKey of [getName, getContent]) {
    const paired = new Set(pairs.values());
    const candidates = Map.groupBy(
      after.children.filter((node) => !paired.has(node)).reverse(),
      (node) => getKey(node, false),
    );
    for (const node of before.children) {
      const match = pairs.has(node) ? undefined : candidates.get(getKey(node, true))?.pop();
      if (match) pairs.set(node, match);
    }
  }
  return pairs;
}

/**
 * Declarations with the same name in one parent may have to keep their order, so none of them
 * moves.
 */
function findMovable({ children, from }: DeclarationNode): Set<DeclarationNode> {
  const groups = Map.groupBy(children, getName);
  return new Set(
    children.filter(
      (node) => (node.anchor ?? -1) >= from && groups.get(getName(node))?.length === 1,
    ),
  );
}

function appendTokens(output: CodeToken[], tokens: CodeToken[], node: DeclarationNode): void {
  const moved = Map.groupBy(
    node.children.filter(({ rank }) => rank !== undefined),
    ({ anchor }) => anchor,
  );
  let childIndex = 0;
  for (let index = node.from; index < node.to;) {
    for (const child of moved.get(index)?.sort((a, b) => (a.rank ?? 0) - (b.rank ?? 0)) ?? [])
      appendTokens(output, tokens, child);
    moved.delete(index);
    const child = node.children[childIndex];
    if (child?.from === index) {
      if (child.rank === undefined) appendTokens(output, tokens, child);
      index = child.to;
      childIndex++;
    } else output.push(tokens[index++] as CodeToken);
  }
}

/** Returns the tokens of both versions, or undefined if no declaration is movable. */
export function alignDeclarations(
  before: NormalizedSource,
  after: NormalizedSource,
  canMove: (declaration: Declaration) => boolean,
): [before: CodeToken[], after: CodeToken[]] | undefined {
  const getContent = ({ from, to }: Declaration, isBefore: boolean): string =>
    (isBefore ? before : after).tokens
      .slice(from, to)
      .flatMap((token) => (token.erasedAs ? [] : getAnonymousKey(token)))
      .join(" ");
  let movableCount = 0;
  const rankChildren = (previous: DeclarationNode, current: DeclarationNode): void => {
    const movable = findMovable(previous).union(findMovable(current));
    for (const [node, match] of pairChildren(previous, current, getContent)) {
      if (movable.has(node) && movable.has(match) && canMove(node)) {
        node.rank = match.rank = node.from;
        movableCount++;
      }
      if (node.children.length > 0) rankChildren(node, match);
    }
  };
  const [beforeRoot, afterRoot] = [buildTree(before), buildTree(after)];
  rankChildren(beforeRoot, afterRoot);
  if (movableCount === 0) return undefined;
  const [previous, current]: [CodeToken[], CodeToken[]] = [[], []];
  appendTokens(previous, before.tokens, beforeRoot);
  appendTokens(current, after.tokens, afterRoot);
  // An anchor inside a sibling would lose the declaration.
  const isComplete =
    previous.length === before.tokens.length && current.length === after.tokens.length;
  return isComplete ? [previous, current] : undefined;
}
