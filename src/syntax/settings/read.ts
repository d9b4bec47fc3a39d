// Reads a config file of any supported format into a flat list of settings.
import type { FileTree } from "../types.ts";
import { readLiterals } from "./literals.ts";
import { readSections } from "./sections.ts";
import { readNormalizedText, type Setting } from "./setting.ts";
import { readXml } from "./xml.ts";
import { readYaml } from "./yaml.ts";

export function readSettings(tree: FileTree, path: string): Setting[] {
  const text = readNormalizedText(tree, path);
  if (path.endsWith(".xml")) return readXml(text);
  if (/\.ya?ml$/.test(path)) return readYaml(text);
  const hasSections = /\.(?:toml|ini|cfg)$/.test(path) || /^\[[\w:.-]+\]\s*$/m.test(text);
  return hasSections ? readSections(text) : readLiterals(text);
}
