// Parses and formats whole import statements, type-only imports and re-exports included.

import type { ImportBinding, ImportStatement } from "../../syntax/rename-rules.ts";
import type { Span, TokenList } from "../../syntax/token-list.ts";
import { getExpressionSpan, getWordOrString, isMemberName } from "./expressions.ts";
import { classifyStatement } from "./statements.ts";

export const skipSemicolon = (tokens: TokenList, index: number): number =>
  tokens.getText(index) === ";" ? index + 1 : index;

/** Parses `{ a, type b as c }` or `{ a, b: c }`. */
function parseNamedBindings(
  tokens: TokenList,
  open: number,
  shared: ImportBinding,
): ImportBinding[] {
  return tokens.getItems(open).map(({ from, to }) => {
    const isType = tokens.getText(from) === "type" && (to - from) % 2 === 0;
    const prefix = isType ? `${shared.prefix} type` : shared.prefix;
    return {
      ...shared,
      prefix,
      name: tokens.getText(isType ? from + 1 : from),
      local: tokens.getText(to - 1),
    };
  });
}

/** Parses `const a = require("a")` and `const { a } = await import("a")`. */
function parseImportCall(
  tokens: TokenList,
  from: number,
): (Span & { bindings: ImportBinding[] }) | undefined {
  const equals = tokens.getNext(from + 1);
  const callee = tokens.hasSequence(equals, "=", "await", "import") ? equals + 2 : equals + 1;
  const isCall = callee === equals + 2 || tokens.hasSequence(equals, "=", "require");
  if (!isCall || tokens.getKind(callee + 2) !== "string") return undefined;
  if (getExpressionSpan(tokens, equals + 1).to !== callee + 4 || tokens.getText(callee + 4) === ",")
    return undefined;
  const isPattern = tokens.getText(from + 1) === "{";
  if (isPattern && tokens.some(tokens.getInnerSpan(from + 1), /^(?:[{[=]|\.\.\.)$/))
    return undefined;
  const shared = {
    specifier: getWordOrString(tokens, callee + 2),
    local: tokens.getText(from + 1),
    prefix: tokens.getText(from),
    suffix: tokens.joinText({ from: equals + 1, to: callee + 1 }, " "),
  };
  const bindings = isPattern ? parseNamedBindings(tokens, from + 1, shared) : [shared];
  return { from, to: skipSemicolon(tokens, callee + 4), bindings };
}

export function parseImport(
  tokens: TokenList,
  from: number,
): (Span & { bindings: ImportBinding[] }) | undefined {
  const keyword = tokens.getText(from);
  if (/^(?:const|let|var)$/.test(keyword)) return parseImportCall(tokens, from);
  if (!/^(?:import|export)$/.test(keyword) || isMemberName(tokens, from)) return undefined;
  const [kind, end] = classifyStatement(tokens, from);
  if (kind !== "non-executable") return undefined;
  const source = tokens.findIndex(
    { from, to: end },
    (_, index) => tokens.getKind(index) === "string",
  );
  if (source < 0 || (source > from + 1 && tokens.getText(source - 1) !== "from")) return undefined;
  const isType = tokens.getText(from + 1) === "type" && source > from + 3;
  const shared = {
    specifier: getWordOrString(tokens, source),
    local: "",
    prefix: isType ? `${keyword} type` : keyword,
    suffix: tokens.joinText({ from: source + 1, to: end }, " "),
    isExported: keyword === "export",
  };
  const bindings = tokens
    .split({ from: from + (isType ? 2 : 1), to: source - 1 })
    .flatMap((part) => {
      if (tokens.getText(part.from) === "{") return parseNamedBindings(tokens, part.from, shared);
      const local = tokens.getText(part.to - 1);
      if (local === "*") return [{ ...shared, name: "*" }];
      return [{ ...shared, local, name: part.to - part.from > 1 ? undefined : "default" }];
    });
  return {
    from,
    to: skipSemicolon(tokens, end),
    bindings: bindings.length > 0 ? bindings : [shared],
  };
}

export function findImportStatements(tokens: TokenList): ImportStatement[] {
  return tokens.all.flatMap(({ kind }, index) => {
    const statement =
      kind === "word" && tokens.getText(index - 1) !== "export" && parseImport(tokens, index);
    return statement ? [{ ...statement, isNested: tokens.getParent(index) >= 0 }] : [];
  });
}

export function formatImport({
  specifier,
  name,
  local,
  prefix,
  suffix = "",
}: ImportBinding): string {
  const source = JSON.stringify(specifier);
  const formatList = (separator: string): string =>
    `{ ${name === local ? name : `${name}${separator}${local}`} }`;
  if (!/^(?:im|ex)port/.test(prefix))
    return `${prefix} ${name ? formatList(": ") : local} = ${suffix}(${source});`;
  const namespace = local ? `* as ${local} from ` : "";
  const isDefault = name === "default" && prefix.startsWith("import");
  const clause = !name
    ? namespace
    : `${name === "*" ? name : isDefault ? local : formatList(" as ")} from `;
  return `${`${prefix} ${clause}${source} ${suffix}`.trimEnd()};`;
}
