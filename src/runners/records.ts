// Reads JSON Lines reports. A report that has lost a line must not be treated as complete.
import { lstat, readLines } from "../system/files.ts";
import {
  createSchema,
  parseJsonWithSchema,
  type Schema,
  SchemaError,
  stringSchema,
} from "../system/schema.ts";

export const integerSchema: Schema<number> = createSchema("an integer", Number.isInteger);

/** Accepts undefined and null as absent values. Runners write null for those. */
export const allowNullish =
  <T>(schema: Schema<T>): Schema<T | undefined> =>
  (value, jsonPath) =>
    value === undefined || value === null ? undefined : schema(value, jsonPath);

export const nullishStringSchema = allowNullish(stringSchema);
export const nullishIntegerSchema = allowNullish(integerSchema);

/**
 * Throws a SchemaError for a malformed record. If other output shares `file`, `recordPattern`
 * identifies the record lines.
 */
export function* readRecords<T>(
  file: string,
  schema: Schema<T>,
  recordPattern = /./,
): Generator<T> {
  for (const line of lstat(file) ? readLines(file, Number.POSITIVE_INFINITY) : []) {
    if (recordPattern.test(line))
      yield parseJsonWithSchema(line, schema, (problem) => new SchemaError(problem));
  }
}

/** Returns the result of `read`, or undefined if it throws a SchemaError. */
export function ignoreMalformed<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof SchemaError) return undefined;
    throw error;
  }
}

/** Like `readRecords`, but returns undefined if a record is malformed. */
export const tryReadRecords = <T>(
  file: string,
  schema: Schema<T>,
  recordPattern?: RegExp,
): T[] | undefined => ignoreMalformed(() => [...readRecords(file, schema, recordPattern)]);

/**
 * Returns all records of a JavaScript probe's report, or undefined if one is malformed or the final
 * "complete" line is missing.
 */
export function readCompleteRecords<T>(file: string, schema: Schema<T>): T[] | undefined {
  const recordOrEndSchema: Schema<T | undefined> = (value, jsonPath) =>
    value === "complete" ? undefined : schema(value, jsonPath);
  const records = tryReadRecords(file, recordOrEndSchema) ?? [];
  const endIndex = records.indexOf(undefined);
  return endIndex < 0 ? undefined : (records.slice(0, endIndex) as T[]);
}
