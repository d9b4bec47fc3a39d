// Schemas and types of the committed receipts. A receipt is validated before any field is used.
import { FILE_MODES } from "../system/file-version.ts";
import { isSafePath } from "../system/files.ts";
import {
  booleanSchema,
  createArraySchema,
  createEnumSchema,
  createObjectSchema,
  createStringSchema,
  type InferSchema,
  makeOptional,
  stringSchema,
} from "../system/schema.ts";
import { STORE_FORMAT_VERSION } from "./layout.ts";

const versionSchema = createEnumSchema([STORE_FORMAT_VERSION]);
const pathSchema = createStringSchema("a path inside the project", isSafePath);
const directorySchema = createStringSchema(
  "a directory inside the project",
  (value) => value === "" || isSafePath(value),
);
const sha256Schema = createStringSchema("a SHA-256", (value) => /^[0-9a-f]{64}$/.test(value));
const commitSchema = createStringSchema("a full commit id", (value) =>
  /^([0-9a-f]{40}|[0-9a-f]{64})$/.test(value),
);
const timestampSchema = createStringSchema(
  "a UTC timestamp",
  (value) => /^\d{4}-\d\d-\d\dT[\d:.]{12}Z$/.test(value) && !Number.isNaN(Date.parse(value)),
);
const reasonSchema = createStringSchema("a reason", (value) => value.trim() !== "");
const argumentSchema = createStringSchema(
  "a command argument without NUL characters",
  (value) => !value.includes("\0"),
);
const testIdsSchema = createArraySchema(
  createObjectSchema({ file: pathSchema, name: stringSchema }),
);

/** A commit on the trusted branch, plus the files that differ from it. */
const treeRecordSchema = createObjectSchema({
  base: commitSchema,
  files: createArraySchema(
    createObjectSchema({
      path: pathSchema,
      mode: createEnumSchema(FILE_MODES),
      sha256: sha256Schema,
    }),
  ),
  deleted: createArraySchema(pathSchema),
  /**
   * Hashes that identify the files whose content is not stored: one of the path or, for a frozen
   * file, one of the path and one of the content.
   */
  withheld: createArraySchema(sha256Schema),
});

/** The tests and their results as recorded at Red or at a replayed revision. */
const contractFields = {
  at: timestampSchema,
  tree: treeRecordSchema,
  tests: createArraySchema(pathSchema),
  frozen: createArraySchema(createObjectSchema({ path: pathSchema, sha256: sha256Schema })),
  failing: testIdsSchema,
  /**
   * Root tests that failed to load because source code was missing, so their test names are
   * unknown.
   */
  unloaded: createArraySchema(
    createObjectSchema({ file: pathSchema, symbols: createArraySchema(stringSchema) }),
  ),
};
const contractSchema = createObjectSchema(contractFields);

export const cycleSchema = createObjectSchema({
  version: versionSchema,
  command: createObjectSchema({
    argv: createArraySchema(argumentSchema),
    cwd: directorySchema,
    rootsOnly: booleanSchema,
  }),
  strict: booleanSchema,
  allowNoTests: booleanSchema,
  protect: createArraySchema(pathSchema),
  red: contractSchema,
  green: makeOptional(createObjectSchema({ at: timestampSchema, tests: testIdsSchema })),
  revisions: createArraySchema(createObjectSchema({ ...contractFields, reason: reasonSchema })),
  superseded: makeOptional(createObjectSchema({ at: timestampSchema, reason: reasonSchema })),
});

export const waiverSchema = createObjectSchema({
  version: versionSchema,
  at: timestampSchema,
  base: commitSchema,
  test: makeOptional(pathSchema),
  reason: reasonSchema,
});

export interface ReceiptLocation {
  goal: string;
  /** The path of the receipt file. */
  path: string;
}

export type TreeRecord = InferSchema<typeof treeRecordSchema>;
export type Contract = InferSchema<typeof contractSchema>;
export type Cycle = InferSchema<typeof cycleSchema> & ReceiptLocation & { id: string };
export type Waiver = InferSchema<typeof waiverSchema> & ReceiptLocation;

export const getCurrentContract = (cycle: Cycle): Contract => cycle.revisions.at(-1) ?? cycle.red;
export const isCycleOpen = (cycle: Cycle): boolean => !cycle.green && !cycle.superseded;
