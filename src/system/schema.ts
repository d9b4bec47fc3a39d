// Schema validation for JSON, with error messages that name the path of the invalid value.
import { findJsonError } from "./json-errors.ts";
import { MAX_GLOB_LENGTH } from "./limits.ts";

export class SchemaError extends Error {}

/** Returns `value` with type `T`, or throws a `SchemaError` that names `jsonPath`. */
export type Schema<T> = (value: unknown, jsonPath: string) => T;
export type InferSchema<S> = S extends Schema<infer T> ? T : never;

const MAX_PREVIEW_LENGTH = 80;

/** Returns a prefix of `value` as JSON, regardless of its size or depth. */
function formatValuePreview(value: unknown): string {
  let memberCount = 0;
  return JSON.stringify(value, (_, member) =>
    memberCount++ > MAX_PREVIEW_LENGTH ? null : member,
  ).slice(0, MAX_PREVIEW_LENGTH);
}

/** `expected` completes the sentence "… must be" in the error message. */
export function createSchema<T>(expected: string, isValid: (value: unknown) => boolean): Schema<T> {
  return (value, jsonPath) => {
    if (isValid(value)) return value as T;
    const actual = value === undefined ? "is missing" : `is ${formatValuePreview(value)}`;
    throw new SchemaError(`${jsonPath || "the content"} must be ${expected}, but ${actual}`);
  };
}

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const createStringSchema = (
  expected: string,
  isValid: (text: string) => boolean,
): Schema<string> => createSchema(expected, (value) => typeof value === "string" && isValid(value));

/** Adds a condition to the result of `schema`. */
export const refineSchema =
  <T>(schema: Schema<T>, expected: string, isValid: (value: T) => boolean): Schema<T> =>
  (value, jsonPath) =>
    createSchema<T>(expected, (parsed) => isValid(parsed as T))(schema(value, jsonPath), jsonPath);

const recordSchema = createSchema<Record<string, unknown>>("an object", isRecord);
export const stringSchema = createStringSchema("a string", () => true);
export const globSchema = refineSchema(
  stringSchema,
  `at most ${MAX_GLOB_LENGTH} characters long`,
  (glob) => glob.length <= MAX_GLOB_LENGTH,
);
export const booleanSchema = createSchema<boolean>(
  "true or false",
  (value) => typeof value === "boolean",
);
export const positiveIntegerSchema = createSchema<number>(
  "a positive integer",
  (value) => Number.isInteger(value) && Number(value) >= 1,
);
export const nonNegativeIntegerSchema = createSchema<number>(
  "a non-negative integer",
  (value) => Number.isInteger(value) && Number(value) >= 0,
);

export const createEnumSchema = <const T>(choices: readonly T[]): Schema<T> =>
  createSchema(`one of ${choices.join(", ")}`, (value) => choices.includes(value as T));

export const makeOptional =
  <T>(schema: Schema<T>): Schema<T | undefined> =>
  (value, jsonPath) =>
    value === undefined ? undefined : schema(value, jsonPath);

export const createArraySchema =
  <T>(itemSchema: Schema<T>): Schema<T[]> =>
  (value, jsonPath) =>
    createSchema<unknown[]>("an array", Array.isArray)(value, jsonPath).map((member, index) =>
      itemSchema(member, `${jsonPath}[${index}]`),
    );

const joinJsonPath = (jsonPath: string, key: string): string =>
  jsonPath ? `${jsonPath}.${key}` : key;

/** Parses an object with arbitrary keys as a map. */
export const createMapSchema =
  <T>(
    valueSchema: Schema<T>,
    normalizeKey: (key: string) => string = String,
  ): Schema<Map<string, T>> =>
  (value, jsonPath) =>
    new Map(
      Object.entries(recordSchema(value, jsonPath)).map(([key, member]) => [
        normalizeKey(key),
        valueSchema(member, joinJsonPath(jsonPath, key)),
      ]),
    );

/** The schema of each property of an object. */
type ObjectShape = Record<string, Schema<unknown>>;

type ObjectSchema<Shape extends ObjectShape> = Schema<{
  [Key in keyof Shape]: InferSchema<Shape[Key]>;
}>;

/** Validates the properties in `shape` and ignores other keys. */
export function createLooseObjectSchema<Shape extends ObjectShape>(
  shape: Shape,
): ObjectSchema<Shape> {
  return (value, jsonPath) => {
    const object = recordSchema(value, jsonPath);
    return Object.fromEntries(
      Object.entries(shape).map(([key, schema]) => [
        key,
        schema(object[key], joinJsonPath(jsonPath, key)),
      ]),
    ) as never;
  };
}

/** Like `createLooseObjectSchema`, but rejects unknown keys. */
export function createObjectSchema<Shape extends ObjectShape>(shape: Shape): ObjectSchema<Shape> {
  const looseSchema = createLooseObjectSchema(shape);
  return (value, jsonPath) => {
    const unknownKey = Object.keys(recordSchema(value, jsonPath)).find(
      (key) => !Object.hasOwn(shape, key),
    );
    if (unknownKey !== undefined)
      throw new SchemaError(
        `unknown key "${joinJsonPath(jsonPath, unknownKey)}" (known: ${Object.keys(shape).join(", ")})`,
      );
    return looseSchema(value, jsonPath);
  };
}

/** Parses `json` and validates it with `schema`. Throws the result of `createError` on failure. */
export function parseJsonWithSchema<T>(
  json: string,
  schema: Schema<T>,
  createError: (problem: string) => Error,
): T {
  try {
    return schema(JSON.parse(json), "");
  } catch (error) {
    if (error instanceof SyntaxError)
      throw createError(
        json.includes("\0")
          ? "it is not UTF-8 text; it may be UTF-16"
          : (findJsonError(json) ?? error.message),
      );
    throw error instanceof SchemaError ? createError(error.message) : error;
  }
}

export function assertUnambiguousJson(json: string): void {
  const problem = findJsonError(json);
  if (problem) throw new SchemaError(problem);
}

/**
 * Parses a hand-written JSON file: strips a BOM, rejects duplicate keys, and treats empty `content`
 * as `{}`.
 */
export function parseConfigJson<T>(
  content: string,
  schema: Schema<T>,
  createError: (problem: string) => Error,
): T {
  const json = content.replace(/^\uFEFF/, "").trimEnd();
  const unambiguousSchema: Schema<T> = (value, jsonPath) => {
    const validated = schema(value, jsonPath);
    if (json) assertUnambiguousJson(json);
    return validated;
  };
  return parseJsonWithSchema(json || "{}", unambiguousSchema, createError);
}

/**
 * Parses third-party JSON leniently. Returns `{}` if `json` is undefined, invalid or not an object.
 */
export function parseObjectOrEmpty(json: string | undefined): Record<string, unknown> {
  try {
    const value: unknown = JSON.parse(json ?? "{}");
    return isRecord(value) ? value : {};
  } catch {
    return {};
  }
}

export const getNestedValue = (value: unknown, ...keys: string[]): unknown =>
  keys.reduce((inner, key) => (isRecord(inner) ? inner[key] : undefined), value);

export function getNestedString(value: unknown, ...keys: string[]): string | undefined {
  const nestedValue = getNestedValue(value, ...keys);
  return typeof nestedValue === "string" ? nestedValue : undefined;
}
