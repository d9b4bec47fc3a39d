// Reads the YAML of config files: block and flow collections, multi-line scalars and anchors.
import { readLiterals } from "./literals.ts";
import { type Setting, selectSettings, stripHashComment, unquote } from "./setting.ts";

const KEY = /^("[^"]*"|'[^']*'|[^\s"'[{].*?)\s*:(?:\s+|$)/;
/** Aliases of aliases multiply. */
const MAX_SETTING_COUNT = 50_000;

interface Parent {
  indent: number;
  keys: string[];
  itemCount: number;
}

export function readYaml(text: string): Setting[] {
  const settings: Setting[] = [];
  const anchors = new Map<string, string[]>();
  const root: Parent = { indent: -1, keys: [], itemCount: 0 };
  const parents: Parent[] = [];
  const lines = text.split("\n");
  const openNode = (indent: number, key?: string): Parent => {
    while ((parents.at(-1) ?? root).indent >= indent) parents.pop();
    const parent = parents.at(-1) ?? root;
    const keys = key === "<<" ? parent.keys : [...parent.keys, key ?? String(parent.itemCount++)];
    const node = { indent, keys, itemCount: 0 };
    parents.push(node);
    return node;
  };
  for (let index = 0; index < lines.length; index++) {
    const line = index + 1;
    const content = stripHashComment(lines[index] ?? "").trimEnd();
    let rest = content.trimStart();
    if (rest === "" || rest === "---") continue;
    let node: Parent | undefined;
    // A dash may have the indentation of its parent key.
    for (; /^-(?:\s|$)/.test(rest); rest = rest.slice(1).trimStart())
      node = openNode(content.length - rest.length + 0.5);
    const [prefix = "", key] = KEY.exec(rest) ?? [];
    if (key) node = openNode(content.length - rest.length, unquote(key));
    node ??= parents.at(-1) ?? root;
    const { keys, indent } = node;
    const [, anchor, value = ""] = /^(?:&(\S+)\s*)?(.*)$/s.exec(rest.slice(prefix.length)) ?? [];
    if (anchor) anchors.set(anchor, keys);
    const isEmptyKey = value === "";
    const continuation: string[] = [];
    const isContinued = (next: string): boolean => next.trim() === "" || next.search(/\S/) > indent;
    while (!isEmptyKey && index + 1 < lines.length && isContinued(lines[index + 1] ?? ""))
      continuation.push(lines[++index]?.trim() ?? "");
    const parts = [value, ...continuation.map(stripHashComment)];
    const aliasedKeys = value.startsWith("*") && anchors.get(value.slice(1));
    if (aliasedKeys) {
      if (settings.length > MAX_SETTING_COUNT) continue;
      for (const setting of selectSettings(settings, ...aliasedKeys))
        settings.push({ ...setting, keys: [...keys, ...setting.keys] });
    } else if (/^[|>]/.test(value)) {
      const separator = value.startsWith("|") ? "\n" : " ";
      settings.push({ keys, value: continuation.join(separator).trimEnd(), line: line + 1 });
    } else if (/^[[{]/.test(value))
      settings.push({ keys, value: "", line }, ...readLiterals(parts.join("\n"), keys, line));
    else settings.push({ keys, value: unquote(parts.join(" ").trim()), line });
  }
  return settings;
}
