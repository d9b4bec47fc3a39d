// Finds the conditions and event filters of GitHub Actions that no pull request can satisfy.
import type { Tree } from "../../../git/tree.ts";
import { type Setting, selectSettings } from "../../../syntax/settings/setting.ts";

export const UNATTENDED_EVENT = /\b(?:workflow_dispatch|schedule)\b/;

const LITERAL = String.raw`(-?[\d.]+|true|false|null|'[^']*')`;
const COMPARISON = new RegExp(String.raw`^${LITERAL}\s*([=!]=|[<>]=?)\s*${LITERAL}$`);

const toNumber = (literal: string): number =>
  Number({ true: 1, false: 0, null: 0 }[literal] ?? literal.replaceAll("'", ""));

/** Returns undefined if the value depends on the run. */
function evaluateOperand(text: string): boolean | undefined {
  if (text.startsWith("!")) {
    const value = evaluateOperand(text.slice(1).trim());
    return value === undefined ? undefined : !value;
  }
  if (/^(?:false|0|null|''|failure|cancelled)$/.test(text)) return false;
  if (/^github\.event_name\s*==/.test(text) && UNATTENDED_EVENT.test(text)) return false;
  if (text === "true") return true;
  const [, left = "", operator, right = ""] = COMPARISON.exec(text) ?? [];
  if (!operator) return undefined;
  const difference = left === right ? 0 : toNumber(left) - toNumber(right);
  if (operator === "!=") return difference !== 0;
  if (difference === 0) return operator.endsWith("=");
  return operator.startsWith(difference < 0 ? "<" : ">");
}

function evaluateExpression(text: string): boolean | undefined {
  const reduced = text.replace(/\(([^()]*)\)/, (_, inner: string) =>
    inner ? String(evaluateExpression(inner)) : "",
  );
  if (reduced !== text) return evaluateExpression(reduced);
  const alternatives = text
    .split("||")
    .map((part) => part.split("&&").map((operand) => evaluateOperand(operand.trim())));
  if (alternatives.every((operands) => operands.includes(false))) return false;
  return alternatives.some((operands) => operands.every(Boolean)) || undefined;
}

export const isNeverTrue = (condition: string): boolean =>
  evaluateExpression(condition.toLowerCase().replace(/^\s*\$\{\{|\}\}\s*$/g, "")) === false;

/** In a filter, unlike in a git glob, `**` matches slashes wherever it occurs. */
const createFilterPattern = (filter: string): RegExp =>
  new RegExp(
    `^${filter.replace(/\*\*\/?|\*|[^*]+/g, (part) => (part === "*" ? "[^/]*" : part.startsWith("*") ? ".*" : RegExp.escape(part)))}$`,
  );

/** Returns the filter of `event` that excludes every file of `tree` or every branch, if any. */
export function findBlockingFilter(
  tree: Tree,
  triggers: Setting[],
  event: string,
): Setting | undefined {
  const findFilter = (key: string, isBlocking: (patterns: RegExp[]) => boolean): Setting[] => {
    const filters = selectSettings(triggers, event, key).filter(({ value }) => value);
    const [first] = filters;
    const values = filters.map(({ value }) => value);
    // Negations and quantifiers are not evaluated.
    return first && !/[!?+[]/.test(values.join()) && isBlocking(values.map(createFilterPattern))
      ? [{ keys: ["on", event, key], value: values.join(", "), line: first.line }]
      : [];
  };
  const matchesAny = (patterns: RegExp[], name: string): boolean =>
    patterns.some((pattern) => pattern.test(name));
  // A workflow's own file does not count, because a change to source leaves it alone.
  const listFiles = (): string[] => tree.listPaths().filter((path) => !path.startsWith(".github/"));
  return [
    ...findFilter("paths-ignore", (patterns) =>
      listFiles().every((path) => matchesAny(patterns, path)),
    ),
    ...findFilter("paths", (patterns) => !listFiles().some((path) => matchesAny(patterns, path))),
    ...findFilter("branches-ignore", (patterns) => matchesAny(patterns, " ")),
  ][0];
}
