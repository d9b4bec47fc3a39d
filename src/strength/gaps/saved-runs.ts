// Creates and reads the saved runs of `rgr gaps brief`.
import fs from "node:fs";
import path from "node:path";
import type { StoreDirectory } from "../../store/directory.ts";
import { GAP_BRIEFS_DIRECTORY, STORE_FORMAT_VERSION } from "../../store/layout.ts";
import { tryIgnoringErrors } from "../../system/files.ts";
import {
  booleanSchema,
  createArraySchema,
  createEnumSchema,
  createLooseObjectSchema,
  type InferSchema,
  nonNegativeIntegerSchema,
  stringSchema,
} from "../../system/schema.ts";
import { createStrengthError } from "../errors.ts";
import { GAP_SEVERITIES } from "./results.ts";

const gapSchema = createLooseObjectSchema({
  file: stringSchema,
  symbol: stringSchema,
  signature: stringSchema,
  line: nonNegativeIntegerSchema,
  severity: createEnumSchema(GAP_SEVERITIES),
});
const runSchema = createLooseObjectSchema({
  version: createEnumSchema([STORE_FORMAT_VERSION]),
  all: booleanSchema,
  gaps: createArraySchema(gapSchema),
});

const formatRunId = (number: number): string => String(number).padStart(3, "0");
const listRunNumbers = (store: StoreDirectory): number[] =>
  store
    .listEntries(GAP_BRIEFS_DIRECTORY)
    .flatMap(({ name }) => (/^\d+$/.test(name) ? Number(name) : []))
    .sort((a, b) => a - b);

/** `mkdir` is atomic, so concurrent processes never overwrite a run. */
export function createRunDirectory(store: StoreDirectory): { id: string; directory: string } {
  const last = listRunNumbers(store).at(-1) ?? 0;
  fs.mkdirSync(store.resolvePath(GAP_BRIEFS_DIRECTORY), { recursive: true });
  for (let number = last + 1; ; number++) {
    const directory = `${GAP_BRIEFS_DIRECTORY}/${formatRunId(number)}`;
    if (tryIgnoringErrors(["EEXIST"], () => fs.mkdirSync(store.resolvePath(directory))))
      return { id: formatRunId(number), directory };
  }
}

export type SavedGapRun = InferSchema<typeof runSchema> & { id: string };

/** With one name, returns that run and the latest. With none, returns the latest two. */
export function readGapRunPair(store: StoreDirectory, names: string[]): [SavedGapRun, SavedGapRun] {
  const known = listRunNumbers(store)
    .map(formatRunId)
    .filter((id) => store.hasFile(`${GAP_BRIEFS_DIRECTORY}/${id}/gaps.json`));
  const [first = known.at(-2), second = known.at(-1)] = names;
  const readRun = (name: string | undefined): SavedGapRun => {
    const id = formatRunId(Number(name && path.basename(name)));
    const run = known.includes(id)
      ? store.readJson(`${GAP_BRIEFS_DIRECTORY}/${id}/gaps.json`, runSchema)
      : undefined;
    if (!run) throw createStrengthError("unknown-run", { id: name, known });
    return { ...run, id };
  };
  return [readRun(first), readRun(second)];
}
