// Derives a feature's module path from its description and the project's language and layout.

import { OTHER_SNAKE_CASE_EXTENSIONS } from "../languages/other-languages.ts";
import {
  DEFAULT_EXTENSION,
  getFileExtension,
  getLanguage,
  LANGUAGES,
} from "../languages/registry.ts";
import { CODE_FILE_PATTERN } from "../project/path-patterns.ts";
import type { Session } from "../session/session.ts";
import { getDirname, joinPath } from "../system/files.ts";

const FILLER_WORDS =
  /^(create|add|build|write|implement|make|develop|design|please|i|we|want|need|a|an|the|new|simple|small)$/;
const TRAILING_CLAUSE =
  /\s(that|which|with|without|for|to|from|in|on|of|by|so|and|using|where|when)\s.*|[,.:;(\n].*/s;
/**
 * JavaScript is last, since projects in other languages often have its manifest for their tools.
 */
const MANIFEST_EXTENSIONS = LANGUAGES.toReversed().flatMap(({ newModule }) =>
  Object.entries(newModule?.extensionByManifest ?? {}),
);

export const extractKeywords = (text: string): string[] =>
  (
    text
      .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? []
  ).filter((word) => !FILLER_WORDS.test(word));

/** Uses the last two words before any clause, where English puts the head noun. */
export function deriveModuleName(feature: string, extension: string): string {
  const keywords = extractKeywords(feature.replace(TRAILING_CLAUSE, "")).slice(-2);
  const words = /^\p{L}/u.test(keywords[0] ?? "") ? keywords : ["feature", ...keywords];
  const nameCase = getLanguage(`.${extension}`)?.newModule?.nameCase;
  if (nameCase === "snake" || OTHER_SNAKE_CASE_EXTENSIONS.includes(extension))
    return `${words.join("_")}.${extension}`;
  const parts = words.map((word, index) =>
    index === 0 && nameCase === "camel" ? word : word.charAt(0).toUpperCase() + word.slice(1),
  );
  return `${parts.join("")}.${extension}`;
}

const findMostCommon = (items: string[]): string | undefined =>
  [...Map.groupBy(items, (item) => item).values()].sort((a, b) => b.length - a.length)[0]?.[0];

export function deriveModulePath({ head, classifier }: Session, feature: string): string {
  const codePaths = head.listPaths().filter((path) => CODE_FILE_PATTERN.test(path));
  const sources = codePaths.filter((path) => classifier.getKind(path) === "source");
  const extension =
    findMostCommon(sources.map(getFileExtension)) ??
    MANIFEST_EXTENSIONS.find(([manifest]) => head.has(manifest))?.[1] ??
    findMostCommon(codePaths.map(getFileExtension)) ??
    DEFAULT_EXTENSION;
  const directories = sources
    .filter((path) => getFileExtension(path) === extension)
    .map(getDirname);
  const defaultDirectory = getLanguage(`.${extension}`)?.newModule?.directory ?? "src";
  return joinPath(
    directories.includes("src") ? "src" : (findMostCommon(directories) ?? defaultDirectory),
    deriveModuleName(feature, extension),
  );
}
