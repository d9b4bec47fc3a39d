// Locates syntax errors and duplicate keys in JSON. The engines' own messages vary, may omit the
// position, and may quote a secret.

const MAX_DEPTH = 100;
const ESCAPE = /\\(?:["\\/bfnrt]|u[\da-fA-F]{4})/g;
const TOKEN =
  /"[ !#-[\]-\uffff]*("?)|(-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null)|[^ \t\r\n]/g;
/**
 * The token kinds that start a value. A token's kind is its first character, or 0 for a number or
 * literal.
 */
const VALUE_KINDS = '"0{[';

const getLinesBefore = (json: string, offset: number): string[] =>
  json.slice(0, offset).split(/\r\n?|\n/);

function formatSyntaxError(json: string, offset: number, reason: string): string {
  const lines = getLinesBefore(json, offset);
  return `it is not valid JSON at line ${lines.length}, column ${(lines.at(-1) ?? "").length + 1}: ${reason}`;
}

function describeExpected(kinds: string): string {
  const names = kinds.startsWith(VALUE_KINDS)
    ? ["a value"]
    : [...kinds].map((kind) => (kind === '"' ? "a double-quoted string" : kind));
  return `expected ${names.join(" or ") || "the end of the input"}`;
}

/**
 * Returns a description of the first error, or undefined. A duplicate key is an error: `JSON.parse`
 * keeps the last value, while a reviewer may read the first.
 */
export function findJsonError(json: string): string | undefined {
  /** One entry per open container: the keys of an object, or undefined for an array. */
  const stack: (Set<string> | undefined)[] = [];
  let [allowedKinds, previousKind] = [VALUE_KINDS, ""];
  // Mask escapes first: regex engines fail on a group that repeats millions of times.
  const masked = json.replace(ESCAPE, (escapeSequence) => "_".repeat(escapeSequence.length));
  for (const { 0: token, 1: closingQuote, 2: literal, index } of masked.matchAll(TOKEN)) {
    const [kind, end] = [literal ? "0" : token.charAt(0), index + token.length];
    if (!allowedKinds.includes(kind)) {
      const hint =
        kind === "/"
          ? "comments are not allowed"
          : previousKind === "," && "]}".includes(kind) && "trailing commas are not allowed";
      return formatSyntaxError(json, index, hint || describeExpected(allowedKinds));
    }
    if (closingQuote === "")
      return formatSyntaxError(
        json,
        end,
        json[end] === "\\" ? "a backslash must be escaped" : "unterminated string",
      );
    if (kind === "{" || kind === "[") {
      if (stack.push(kind === "{" ? new Set() : undefined) > MAX_DEPTH)
        return `it is nested more than ${MAX_DEPTH} levels deep`;
      allowedKinds = kind === "{" ? '"}' : `${VALUE_KINDS}]`;
    } else if (kind === "," || kind === ":")
      allowedKinds = kind === "," && stack.at(-1) ? '"' : VALUE_KINDS;
    else if (kind === '"' && !allowedKinds.startsWith(VALUE_KINDS)) {
      const key: string = JSON.parse(json.slice(index, end));
      if (stack.at(-1)?.has(key))
        return `duplicate key "${key}" on line ${getLinesBefore(json, index).length}`;
      stack.at(-1)?.add(key);
      allowedKinds = ":";
    } else {
      if (kind === "}" || kind === "]") stack.pop();
      allowedKinds = stack.length === 0 ? "" : stack.at(-1) ? ",}" : ",]";
    }
    previousKind = kind;
  }
  return allowedKinds === ""
    ? undefined
    : formatSyntaxError(json, json.length, describeExpected(allowedKinds));
}
