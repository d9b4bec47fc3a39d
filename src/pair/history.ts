// The history of finished features. Related ones are added to a new feature's prompts, to keep
// names consistent.
import { parseSourceStructure } from "../languages/structure.ts";
import { ignoreMalformed } from "../runners/records.ts";
import type { Session } from "../session/session.ts";
import { PAIR_HISTORY_PATH } from "../store/layout.ts";
import { createLineRange } from "../strength/gaps/line-status.ts";
import {
  createArraySchema,
  createLooseObjectSchema,
  parseObjectOrEmpty,
  stringSchema,
} from "../system/schema.ts";
import { extractKeywords } from "./naming.ts";
import { PAIR_PROMPTS } from "./prompts.ts";
import type { FeatureProgress } from "./state-store.ts";

const MAX_FEATURES = 5;
const MAX_NAMES = 20;
const STOP_WORDS = /^(.{1,2}|and|for|that|with|from|which|when|src|lib|test|tests)$/;
const entrySchema = createLooseObjectSchema({
  feature: stringSchema,
  files: createArraySchema(stringSchema),
  names: createArraySchema(stringSchema),
});

function listSymbolNames({ head }: Session, path: string): string[] {
  const structure = parseSourceStructure(path, head.readText(path) ?? "");
  return createLineRange(1, structure?.lineCount ?? 0).flatMap(
    (line) => structure?.getSymbol(line)?.name ?? [],
  );
}

export function appendFeatureHistory(
  session: Session,
  { feature, sources, tests }: FeatureProgress,
): void {
  const names = [...new Set(sources.flatMap((path) => listSymbolNames(session, path)))].slice(
    0,
    MAX_NAMES,
  );
  session.store.appendLine(
    PAIR_HISTORY_PATH,
    `${JSON.stringify({ feature, files: [...sources, ...tests], names })}\n`,
  );
}

/** Returns an empty array for a corrupt line, so that the other lines are still used. */
const parseEntry = (line: string) =>
  ignoreMalformed(() => [entrySchema(parseObjectOrEmpty(line), "")]) ?? [];

const getWordStems = (phrase: string): string[] =>
  extractKeywords(phrase).flatMap((word) => (STOP_WORDS.test(word) ? [] : word.slice(0, 5)));

export function findRelatedFeatures({ store }: Session, feature: string): string[] {
  const featureStems = new Set(getWordStems(feature));
  return String(store.readFile(PAIR_HISTORY_PATH) ?? "")
    .split("\n")
    .flatMap(parseEntry)
    .reverse()
    .map((entry) => ({
      ...entry,
      sharedStemCount: new Set(
        getWordStems(`${entry.feature} ${entry.names}`).filter((stem) => featureStems.has(stem)),
      ).size,
    }))
    .filter(({ sharedStemCount }) => sharedStemCount > 0)
    .sort((a, b) => b.sharedStemCount - a.sharedStemCount)
    .slice(0, MAX_FEATURES)
    .map((entry) => PAIR_PROMPTS.describePreviousFeature(entry.feature, entry.files, entry.names));
}
