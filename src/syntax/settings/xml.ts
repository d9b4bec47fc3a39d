// Reads the leaf elements of an XML config, and expands the `${name}` of its `properties`.
import { countNewlines } from "../lines.ts";
import type { Setting } from "./setting.ts";

const TOKEN = /<!--[\s\S]*?-->|<[?!][^>]*>|<(\/?)([^\s>/]+)[^>]*>|[^<]+/g;

/** An element with a child in `NAMING_ELEMENTS` has that child's text in its key: `limit[LINE]`. */
const NAMING_ELEMENTS = ["artifactId", "counter"];

export function readXml(text: string): Setting[] {
  const openElements: { key: string }[] = [];
  const leaves: { elements: { key: string }[]; value: string; line: number }[] = [];
  let line = 1;
  for (const [token, slash, name] of text.matchAll(TOKEN)) {
    const value = token.trim();
    if (slash) openElements.pop();
    else if (name && !token.endsWith("/>")) openElements.push({ key: name });
    else if (value !== "" && !value.startsWith("<")) {
      leaves.push({ elements: [...openElements], value, line });
      const parent = openElements.at(-2);
      if (parent && NAMING_ELEMENTS.includes(openElements.at(-1)?.key ?? ""))
        parent.key += `[${value}]`;
    }
    line += countNewlines(token);
  }
  const findProperty = (reference: string, name: string): string =>
    leaves.find(({ elements }) => elements[1]?.key === "properties" && elements[2]?.key === name)
      ?.value ?? reference;
  return leaves.map(({ elements, value, line }) => ({
    keys: elements.map(({ key }) => key),
    value: value.replace(/\$\{([^}]+)\}/g, findProperty),
    line,
  }));
}
