// Extracts the boundary's statements from a lock's extra keys, at any depth.

import { isRecord } from "../system/schema.ts";
import type { IntentLock } from "./lock.ts";
import type { LockStatement } from "./results.ts";

const deduplicateById = (statements: LockStatement[]): LockStatement[] => [
  ...new Map(statements.map((statement) => [statement.id, statement])).values(),
];

function collectStatements(value: unknown): LockStatement[] {
  if (!isRecord(value) && !Array.isArray(value)) return [];
  const { id, text } = value as Record<string, unknown>;
  const statementText = [text, ...Object.values(value)].find(
    (member) => typeof member === "string" && member !== id,
  );
  const ownStatements = typeof id === "string" ? [{ id, text: String(statementText ?? "") }] : [];
  const nestedStatements = Object.entries(value).flatMap(([key, member]) => {
    if (/^[A-Z]+-\d+$/.test(key))
      return [{ id: key, text: typeof member === "string" ? member : "" }];
    // An id without text in a list is a reference, not a declaration.
    const [, leadingId, remainder = ""] =
      /^([A-Z]+-\d+)\b[\s:.]*(.+)/s.exec(
        Array.isArray(value) && typeof member === "string" ? member : "",
      ) ?? [];
    return leadingId ? [{ id: leadingId, text: remainder }] : collectStatements(member);
  });
  return [...ownStatements, ...nestedStatements];
}

export function getLockStatements({ payload }: IntentLock, ...prefixes: string[]): LockStatement[] {
  const { authorizedChanges: _rows, proofs: _proofs, ...extraFields } = payload;
  return deduplicateById(
    collectStatements(extraFields).filter(({ id }) =>
      prefixes.some((prefix) => id.startsWith(`${prefix}-`)),
    ),
  );
}

/**
 * Returns the required changes and invariants. Under `requiredChanges` and `invariants` every entry
 * counts, with or without an id.
 */
export function getLockRequirements(lock: IntentLock): LockStatement[] {
  const declared = ["requiredChanges", "invariants"].flatMap((key) =>
    [lock.payload[key] ?? []].flat().flatMap((entry, index) => {
      const statementsWithId = collectStatements([entry]);
      const text = typeof entry === "string" ? entry : JSON.stringify(entry);
      return statementsWithId.length > 0
        ? statementsWithId
        : [{ id: /^[A-Z]+-\d+$/.test(text) ? text : `${key}[${index}]`, text }];
    }),
  );
  return deduplicateById([...getLockStatements(lock, "D", "I"), ...declared]);
}
