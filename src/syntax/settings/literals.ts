// Reads the object and array literals of JSON with comments, of a config module, and of inline TOML
// and YAML. It evaluates nothing: the value of an expression is its text.
import { countNewlines } from "../lines.ts";
import { type Setting, unquote } from "./setting.ts";

const TOKEN =
  /\/\/.*|\/\*[\s\S]*?\*\/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`|\n|=>|[{}[\](),:=;]|[^\s{}[\](),:=;"'`/]+|\//g;

interface Scope {
  keys: string[];
  /** Undefined unless the scope is an array. */
  index: number | undefined;
  key: string | undefined;
  words: string[];
  line: number;
}

export function readLiterals(text: string, rootKeys: string[] = [], firstLine = 1): Setting[] {
  const settings: Setting[] = [];
  const parents: Scope[] = [];
  let line = firstLine;
  let scope: Scope = { keys: rootKeys, index: undefined, key: undefined, words: [], line };
  const getKeys = (): string[] => {
    const key = scope.key ?? scope.index?.toString();
    return key === undefined ? scope.keys : [...scope.keys, key];
  };
  const endValue = (): void => {
    if (scope.words.length > 0) {
      // A shorthand property or a spread has no key, and its value is unknown.
      const keys = getKeys() === scope.keys ? [...scope.keys, scope.words.join("")] : getKeys();
      settings.push({ keys, value: unquote(scope.words.join(" ")), line: scope.line });
    }
    scope.key = undefined;
    scope.words = [];
  };
  for (const [token] of text.matchAll(TOKEN)) {
    if (/^[{[(]$/.test(token)) {
      parents.push(scope);
      scope.words = [];
      const index = token === "[" ? 0 : undefined;
      scope = { keys: getKeys(), index, key: undefined, words: [], line };
    } else if (/^[}\])]$/.test(token)) {
      endValue();
      scope = parents.pop() ?? scope;
      scope.key = undefined;
    } else if (token === "," || token === ";") {
      endValue();
      if (scope.index !== undefined) scope.index++;
    } else if (token === ":" || token === "=") {
      scope.key = unquote(scope.words.at(-1) ?? "");
      scope.words = [];
    } else if (!/^(?:\n|\/[/*])/.test(token)) {
      if (scope.words.length === 0) scope.line = line;
      scope.words.push(token);
    }
    line += countNewlines(token);
  }
  endValue();
  return settings;
}
