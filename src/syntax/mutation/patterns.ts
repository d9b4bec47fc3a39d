// Mutates a regular expression, one element at a time.

interface PatternEdit {
  start: number;
  end: number;
  replacement: string;
}

const ELEMENT =
  /\[\^?\]?(?:\\.|[^\]\\])*\]|\\\\?[pP]\{[^}]*\}|\\\\?.|\(\?(?:P?<\w+>|<?[:=!])|(?:[*+?]|\{\d+(?:,\d*)?\})\??|./gsu;
const CLASS_MEMBER = /(?:\\\\?.|.)(?:-(?:\\.|[^\]]))?/gsu;

function getReplacements(element: string): string[] {
  const [, minimum, maximum] = /^\{(\d+)(?:,(\d*))?\}/.exec(element) ?? [];
  if (minimum !== undefined) {
    const [low, high] = [Number(minimum), Number(maximum ?? minimum)];
    return [
      `{${low === 0 ? 1 : low - 1},${maximum ?? high}}`,
      `{${low},${high + 1 + (maximum === "" ? low : 0)}}`,
    ];
  }
  if (/^[*+?]\?$/.test(element)) return [element.slice(0, 1)];
  if (element === "+") return ["*", ""];
  if (element === "*") return ["+", "?"];
  if (/^(?:[?^$]|\\\\?[bBAZz])$/.test(element)) return [""];
  if (element === ".") return ["[a]"];
  // An alternative that cannot match is the same as none.
  if (element === "|") return ["~~|", "|~~"];
  if (/^[()]/.test(element)) return [];
  return element.startsWith("[") || /^\\\\?[dDsSwWpP]/.test(element) ? ["."] : ["~"];
}

function listEdits(pattern: string, offset: number): PatternEdit[] {
  return [...pattern.matchAll(ELEMENT)].flatMap(({ 0: element, index }) => {
    const start = offset + index;
    const edits = getReplacements(element).map((replacement) => ({
      start,
      end: start + element.length,
      replacement,
    }));
    const prefixLength = /^\[\^?/.exec(element)?.[0].length;
    const members = prefixLength ? [...element.slice(prefixLength, -1).matchAll(CLASS_MEMBER)] : [];
    for (const member of members.length > 1 ? members : []) {
      const memberStart = start + (prefixLength ?? 0) + member.index;
      edits.push({ start: memberStart, end: memberStart + member[0].length, replacement: "" });
    }
    return edits;
  });
}

/** Returns the range of `text` that lies between its common prefix and suffix with `other`. */
function findDifference(text: string, other: string): { start: number; end: number } {
  const maxLength = Math.min(text.length, other.length);
  let [start, suffixLength] = [0, 0];
  while (start < maxLength && text[start] === other[start]) start++;
  while (
    start + suffixLength < maxLength &&
    text.at(-1 - suffixLength) === other.at(-1 - suffixLength)
  )
    suffixLength++;
  return { start, end: text.length - suffixLength };
}

/**
 * Returns the mutants of the part of `pattern` that differs from the most similar of
 * `otherPatterns`. If `isLiteral` is set, the patterns have slashes and flags.
 */
export function mutatePattern(
  pattern: string,
  isLiteral: boolean,
  otherPatterns: string[],
): string[] {
  const bodyEnd = isLiteral ? pattern.lastIndexOf("/") : pattern.length;
  const edits = listEdits(pattern.slice(Number(isLiteral), bodyEnd), Number(isLiteral));
  for (let start = bodyEnd + 1; start < pattern.length; start++)
    edits.push({ start, end: start + 1, replacement: "" });
  const [changed = { start: 0, end: pattern.length }] = otherPatterns
    .map((other) => findDifference(pattern, other))
    .sort((a, b) => a.end - a.start - (b.end - b.start));
  const mutants = edits
    .filter(({ start, end }) => start < changed.end && end > changed.start)
    .map(
      ({ start, end, replacement }) => pattern.slice(0, start) + replacement + pattern.slice(end),
    );
  return [...new Set(mutants)].filter((mutant) => mutant !== pattern && mutant !== "//");
}
