// The IntentLock format. Parsing validates the schema only; `trust.ts` authenticates a lock.
import { computeSha256 } from "../system/file-version.ts";
import {
  assertUnambiguousJson,
  createArraySchema,
  createEnumSchema,
  createLooseObjectSchema,
  createStringSchema,
  globSchema,
  type InferSchema,
  makeOptional,
  parseJsonWithSchema,
  type Schema,
  SchemaError,
  stringSchema,
} from "../system/schema.ts";
import { toCanonicalJson } from "./canonical-json.ts";
import { createIntentError } from "./errors.ts";

export const PATH_OPERATIONS = ["ADD", "MODIFY", "DELETE"] as const;
export type PathOperation = (typeof PATH_OPERATIONS)[number];

const createNonBlankSchema = (description: string): Schema<string> =>
  createStringSchema(description, (value) => value.trim() !== "");

/**
 * Strips a leading `./`, as git does. Rejects other non-normalized paths, which could never match
 * and would silently disable a deny row.
 */
export const parseRowPath: Schema<string> = (value, location) =>
  createStringSchema("a path or glob from the repository's root, with forward slashes", (path) =>
    path
      .replace(/\/$/, "")
      .split("/")
      .every((part) => !/^\.{0,2}$|\w\\[\w*]/.test(part)),
  )(globSchema(value, location).replace(/^\.\//, ""), location);

/**
 * Escapes directory names such as `[id]`. Git treats them as character classes if `glob` has a
 * wildcard, but they are usually route parameters.
 */
export const escapeRouteSegments = (glob: string): string =>
  glob.includes("*")
    ? glob.replace(/(?<=^|\/)\[[^/]*\](?=\/)/g, (directory) => directory.replace(/[[\]]/g, "\\$&"))
    : glob;

const rowSchema = createLooseObjectSchema({
  id: createNonBlankSchema("an id"),
  path: parseRowPath,
  ops: createArraySchema(createEnumSchema(PATH_OPERATIONS)),
  serves: makeOptional(createArraySchema(stringSchema)),
  forbidden: makeOptional(stringSchema),
});
const proofSchema = createLooseObjectSchema({
  id: createNonBlankSchema("an id"),
  proves: createArraySchema(stringSchema),
  command: createNonBlankSchema("a command"),
});
const signatureSchema = createLooseObjectSchema({
  algorithm: createEnumSchema(["ed25519"]),
  publicKey: stringSchema,
  value: stringSchema,
});

const lockSchema = createLooseObjectSchema({
  version: createEnumSchema([1]),
  lockedBase: createStringSchema("a full commit id, not a ref name", (value) =>
    /^([0-9a-f]{40}|[0-9a-f]{64})$/.test(value),
  ),
  authorizedChanges: createArraySchema(rowSchema),
  proofs: makeOptional(createArraySchema(proofSchema)),
  payloadSha256: makeOptional(stringSchema),
  signature: makeOptional(signatureSchema),
  signatures: makeOptional(createArraySchema(signatureSchema)),
});

export type LockRow = InferSchema<typeof rowSchema>;
export type LockProof = InferSchema<typeof proofSchema>;
export type LockSignature = InferSchema<typeof signatureSchema>;

export interface IntentLock {
  file: string;
  payload: Record<string, unknown>;
  /** The payload's canonical JSON, which is hashed and signed. */
  canonical: string;
  sha256: string;
  statedSha256: string | undefined;
  signatures: LockSignature[];
  lockedBase: string;
  rows: LockRow[];
  proofs: LockProof[];
}

function rejectDuplicateIds(kind: string, items: { id: string }[]): void {
  const seen = new Set<string>();
  const duplicate = items.find(({ id }) => seen.size === seen.add(id).size);
  if (duplicate) throw new SchemaError(`duplicate ${kind} id "${duplicate.id}"`);
}

const parseLockJson = <Value>(json: string, path: string, schema: Schema<Value>): Value =>
  parseJsonWithSchema(json, schema, (problem) => createIntentError("bad-lock", { path, problem }));

/** Parses only `rows` and `lockedBase`, without hashing. */
export function parseLockScope(
  json: string,
  file: string,
): Pick<IntentLock, "rows" | "lockedBase"> {
  const { authorizedChanges: rows, lockedBase } = parseLockJson(json, file, lockSchema);
  return { rows, lockedBase };
}

export function parseLock(json: string, file: string): IntentLock {
  return parseLockJson(json, file, (value, location) => {
    assertUnambiguousJson(json);
    const {
      lockedBase,
      authorizedChanges: rows,
      proofs = [],
      payloadSha256,
      ...signed
    } = lockSchema(value, location);
    rejectDuplicateIds("row", rows);
    rejectDuplicateIds("proof", proofs);
    const envelope = ["payloadSha256", "signature", "signatures"];
    const payload = Object.fromEntries(
      Object.entries(value as object).filter(([key]) => !envelope.includes(key)),
    );
    const canonical = toCanonicalJson(payload);
    const signatures = [signed.signature ?? [], signed.signatures ?? []].flat();
    return {
      file,
      payload,
      canonical,
      sha256: computeSha256(canonical),
      statedSha256: payloadSha256,
      signatures,
      lockedBase,
      rows,
      proofs,
    };
  });
}

export function serializeLock(
  { payload, sha256 }: IntentLock,
  [first, ...others]: LockSignature[],
): string {
  const envelope = {
    payloadSha256: sha256,
    signature: first,
    signatures: others.length > 0 ? others : undefined,
  };
  return `${JSON.stringify({ ...payload, ...envelope }, null, 2)}\n`;
}
