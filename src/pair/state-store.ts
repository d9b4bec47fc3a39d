// Persists the progress of the current feature, so that `rgr pair` can resume it.
import type { Session } from "../session/session.ts";
import { StoreDirectory } from "../store/directory.ts";
import { PAIR_STATE_PATH, STORE_FORMAT_VERSION } from "../store/layout.ts";
import { removeTree } from "../system/cleanup.ts";
import { isSafePath } from "../system/files.ts";
import {
  createArraySchema,
  createEnumSchema,
  createObjectSchema,
  createStringSchema,
  type InferSchema,
  makeOptional,
  nonNegativeIntegerSchema,
  stringSchema,
} from "../system/schema.ts";
import { PAIR_PHASES } from "./state.ts";

const pathSchema = createStringSchema("a path inside the project", isSafePath);
const fileWriteSchema = createObjectSchema({
  path: pathSchema,
  before: makeOptional(stringSchema),
  after: stringSchema,
});

const progressSchema = createObjectSchema({
  version: createEnumSchema([STORE_FORMAT_VERSION]),
  feature: stringSchema,
  branch: stringSchema,
  phase: createEnumSchema(PAIR_PHASES),
  round: nonNegativeIntegerSchema,
  /** The files written for a Red that has no Green yet. They can still be reverted. */
  stubs: createArraySchema(fileWriteSchema),
  unproven: createArraySchema(fileWriteSchema),
  /** The goal and id of that Red, until the full suite passes with its Green. */
  pending: makeOptional(stringSchema),
  sources: createArraySchema(pathSchema),
  tests: createArraySchema(pathSchema),
  cycles: createArraySchema(stringSchema),
  edgeCases: nonNegativeIntegerSchema,
  refactorings: nonNegativeIntegerSchema,
});

export type FileWrite = InferSchema<typeof fileWriteSchema>;
export type FeatureProgress = Omit<InferSchema<typeof progressSchema>, "version">;

export const createFeatureProgress = (feature: string, branch: string): FeatureProgress => ({
  feature,
  branch,
  phase: "scaffold",
  round: 0,
  edgeCases: 0,
  refactorings: 0,
  stubs: [],
  unproven: [],
  pending: undefined,
  sources: [],
  tests: [],
  cycles: [],
});

/** Ignores a committed state file: the branch must not control which files are written. */
export const readFeatureProgress = ({ head, store }: Session): FeatureProgress | undefined =>
  head.has(PAIR_STATE_PATH) ? undefined : store.readJson(PAIR_STATE_PATH, progressSchema);

export class PairStateStore {
  readonly #root: string;
  progress: FeatureProgress;

  constructor(root: string, progress: FeatureProgress) {
    this.#root = root;
    this.progress = progress;
  }

  updateProgress(change: Partial<FeatureProgress>): void {
    this.progress = { ...this.progress, ...change };
    new StoreDirectory(this.#root).writeJson(PAIR_STATE_PATH, {
      ...this.progress,
      version: STORE_FORMAT_VERSION,
    });
  }

  deleteProgress(): void {
    removeTree(new StoreDirectory(this.#root).resolvePath(PAIR_STATE_PATH));
  }
}
