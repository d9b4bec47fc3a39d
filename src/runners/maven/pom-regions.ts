// Finds the test side of a Maven POM: the runner's plugin, and the properties that the plugin
// reads.
import type { TextRegion } from "../../syntax/types.ts";
import { findRegionsByPattern } from "../manifest-splitter.ts";

const PLUGIN = /<plugin>(?=(?:(?!<\/plugin>)[\s\S])*?<artifactId>\s*([^<\s]+))[\s\S]*?<\/plugin>/g;
const PROPERTIES = /<properties\s*>[\s\S]*?<\/properties\s*>/g;
const PROPERTY = /<([\w.-]+)(?:\s[^>]*)?(?:\/>|>[\s\S]*?<\/\1\s*>)/g;

export function findPomTestRegions(
  text: string,
  isRunnerKey: (key: string) => boolean,
): TextRegion[] {
  const allPlugins = findRegionsByPattern(text, PLUGIN);
  const plugins = allPlugins.filter(({ key }) => isRunnerKey(key));
  const settings = plugins.map(({ start, end }) => text.slice(start, end)).join("");
  const properties = findRegionsByPattern(text, PROPERTIES)
    .filter(({ start }) => !allPlugins.some((plugin) => plugin.start < start && start < plugin.end))
    .flatMap(({ start, end }) =>
      findRegionsByPattern(text.slice(start + 1, end), PROPERTY, start + 1),
    )
    .filter(({ key }) => isRunnerKey(key) || settings.includes(`{${key}}`));
  return [...plugins, ...properties].sort((a, b) => a.start - b.start);
}

/** Inserts the element `text` into its parent in `pom`, creating any missing parent elements. */
export function insertPomElement(pom: string, { text }: { text: string }): string {
  const parents = text.startsWith("<plugin>")
    ? ["plugins", "build", "project"]
    : ["properties", "project"];
  let element = text;
  for (const parent of parents) {
    const offset =
      parent === "properties" ? pom.indexOf("</properties>") : pom.lastIndexOf(`</${parent}>`);
    if (offset >= 0) return `${pom.slice(0, offset)}${element}\n${pom.slice(offset)}`;
    element = `<${parent}>${element}</${parent}>`;
  }
  return pom;
}
