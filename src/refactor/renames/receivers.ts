// Decides from the declarations in one file whether the receiver of a member access has a type.

import type { TokenList } from "../../syntax/token-list.ts";

/** The tokens between a name and its type, or between `=` and a constructor. */
const TYPE_PREFIX = /^(?:[?!:&*]|:?=|new|mut|'\w+)$/;

/** Returns the type that the code at `index` gives that name, "" if unknown, or none for a use. */
function readDeclaredType(tokens: TokenList, index: number): string | undefined {
  const [previous, next] = [tokens.getText(index - 1), tokens.getText(index + 1)];
  const isOnLine = (other: number): boolean => tokens.getLine(other) === tokens.getLine(index);
  if (/^\p{Lu}/u.test(previous) && isOnLine(index - 1)) return previous;
  let type = index + 1;
  while (TYPE_PREFIX.test(tokens.getText(type))) type++;
  const isAssigned = /^[?!]?:|^=$/.test(next);
  // A qualified name is a type only if its last part is capitalized too.
  if (tokens.getText(type + 1) === "." && /^\p{Lu}/u.test(tokens.getText(type + 2))) type += 2;
  if (isAssigned || (isOnLine(type) && /^\p{Lu}/u.test(tokens.getText(type))))
    return /^[.[]$/.test(tokens.getText(type + 1)) ? "" : tokens.getText(type);
  const afterList = tokens.getText(tokens.getNext(tokens.getParent(index)));
  const isParameter = /^[(,[{]$/.test(previous) && /^(?:[{:=]|[-=]>)$/.test(afterList);
  const isBound = isParameter || /^(?:for|as|const|let|var|\|)$/.test(previous) || next === "=>";
  return isBound && next !== "." ? "" : undefined;
}

/** Whether the receiver of the member at `index` is `owner`, or is declared only with that type. */
export function hasReceiverType(tokens: TokenList, index: number, owner: string): boolean {
  const receiver = tokens.getText(index - 2);
  // The owner of a Rust method is the header of its `impl` block.
  const isOwner = (type: string): boolean => type !== "" && owner.split(/\W+/).includes(type);
  if (isOwner(receiver) || /^(?:this|self|Self|cls)$/.test(receiver)) return true;
  if (receiver === ")") return isOwner(tokens.getText(tokens.getMatch(index - 2) - 1));
  const types = tokens
    .findOccurrences(receiver)
    .flatMap((occurrence) => readDeclaredType(tokens, occurrence) ?? [])
    // `this.store = store` has the type of the other declarations.
    .filter((type) => type !== receiver);
  return types.length > 0 && types.every(isOwner);
}
