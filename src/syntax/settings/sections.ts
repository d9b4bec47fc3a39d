// Reads TOML and INI.
import { readLiterals } from "./literals.ts";
import { type Setting, stripHashComment, unquote } from "./setting.ts";

const splitKey = (key: string): string[] =>
  (key.match(/"[^"]*"|'[^']*'|[^.]+/g) ?? []).map((part) => unquote(part.trim()));

function isIncomplete(value: string): boolean {
  if (/^(?:"""|''')/.test(value)) return !value.includes(value.slice(0, 3), 3);
  const code = value.replace(/"(?:\\.|[^"\\])*"|'[^']*'/g, "");
  return /^[[{]/.test(value) && code.split(/[[{]/).length > code.split(/[\]}]/).length;
}

export function readSections(text: string): Setting[] {
  const settings: Setting[] = [];
  const lines = text.split("\n").map((line) => stripHashComment(line).trim());
  let section: string[] = [];
  for (let index = 0; index < lines.length; index++) {
    const line = index + 1;
    const header = /^\[+([^\]]+)\]+$/.exec(lines[index] ?? "")?.[1];
    if (header) section = splitKey(header);
    let [, key, value = ""] = /^([^[;=:][^=:]*)[=:]\s*(.*)$/.exec(lines[index] ?? "") ?? [];
    if (!key) continue;
    while (isIncomplete(value) && index + 1 < lines.length) value += `\n${lines[++index]}`;
    const keys = [...section, ...splitKey(key.trim())];
    if (/^[[{]/.test(value)) settings.push(...readLiterals(value, keys, line));
    else settings.push({ keys, value: unquote(value.replace(/\s+;.*/, "")), line });
  }
  return settings;
}
