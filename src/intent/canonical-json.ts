// Canonical JSON serialization (RFC 8785).
import { isRecord, SchemaError } from "../system/schema.ts";

/**
 * The RFC serializes numbers and strings as JavaScript does, and orders keys by UTF-16 code units,
 * as `sort` does.
 */
export function toCanonicalJson(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(toCanonicalJson).join(",")}]`;
  if (isRecord(value))
    return `{${Object.keys(value)
      .sort()
      .map((key) => `${toCanonicalJson(key)}:${toCanonicalJson(value[key])}`)
      .join(",")}}`;
  if (typeof value === "number" && !Number.isFinite(value))
    throw new SchemaError("a number is too large for JSON");
  if (typeof value === "string" && !value.isWellFormed())
    throw new SchemaError("a string contains a lone surrogate");
  return JSON.stringify(value);
}
