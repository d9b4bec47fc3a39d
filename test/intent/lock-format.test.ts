// Tests the IntentLock schema and what its hash covers.
import { expect, test } from "bun:test";
import { parseLock, parseLockScope, serializeLock } from "../../src/intent/lock.ts";
import { createLockPayload, createLockProof, createLockRow } from "./lock-fixtures.ts";

const parsePayload = (overrides) =>
  parseLock(JSON.stringify(createLockPayload(overrides)), "lock.json");
const matchLockError = (problem) =>
  expect.objectContaining({
    code: "bad-lock",
    details: { path: "lock.json", problem: expect.stringContaining(problem) },
  });
const createSignature = (value) => ({ algorithm: "ed25519", publicKey: "key", value });

test.each([
  ["authorizedChanges[0].id must be an id", { authorizedChanges: [createLockRow(" ", "src/**")] }],
  [
    "authorizedChanges[0].path must be a path",
    { authorizedChanges: [createLockRow("AC-1", "src/../")] },
  ],
  [
    "must be one of ADD, MODIFY, DELETE",
    { authorizedChanges: [createLockRow("AC-1", "src/**", "add")] },
  ],
  ["proofs[0].id must be an id", { proofs: [createLockProof("", "true")] }],
  ["proofs[0].command must be a command", { proofs: [createLockProof("P-1", " \n")] }],
  ["lockedBase must be a full commit id", { lockedBase: "a".repeat(41) }],
  [
    "signature.algorithm must be one of ed25519",
    { signature: { ...createSignature("a"), algorithm: "none" } },
  ],
  [
    'duplicate row id "AC-1"',
    {
      authorizedChanges: [
        createLockRow("AC-1", "a"),
        createLockRow("AC-2", "b"),
        createLockRow("AC-1", "c"),
      ],
    },
  ],
  [
    'duplicate proof id "P-1"',
    { proofs: [createLockProof("P-1", "false"), createLockProof("P-1", "true")] },
  ],
])("rejects a lock with the message: %s", (problem, overrides) => {
  expect(() => parsePayload(overrides)).toThrow(matchLockError(problem));
});

test("parsing only the scope also rejects an invalid row", () => {
  const json = JSON.stringify(
    createLockPayload({ authorizedChanges: [createLockRow("AC-1", "/src")] }),
  );
  expect(() => parseLockScope(json, "lock.json")).toThrow(matchLockError("path"));
});

test("a path may start with ./ or end with a slash, and the base may be a SHA-256 id", () => {
  const lock = parsePayload({
    lockedBase: "b".repeat(64),
    authorizedChanges: [createLockRow("AC-1", "./docs/", "ADD", "MODIFY", "DELETE")],
  });
  expect(lock).toMatchObject({
    lockedBase: "b".repeat(64),
    rows: [createLockRow("AC-1", "docs/", "ADD", "MODIFY", "DELETE")],
  });
});

test("a lock may be nested 100 levels deep, and no more", () => {
  const createNestedArrays = (depth) => ({
    note: JSON.parse("[".repeat(depth) + "]".repeat(depth)),
  });
  expect(parsePayload(createNestedArrays(99)).rows).toHaveLength(1);
  expect(() => parsePayload(createNestedArrays(100))).toThrow(
    matchLockError("more than 100 levels"),
  );
});

test("the hash covers every key but the stated hash and the signatures", () => {
  const signedLock = parsePayload({
    payloadSha256: "stated",
    signature: createSignature("a"),
    signatures: [createSignature("b")],
  });
  expect(signedLock).toMatchObject({
    sha256: parsePayload().sha256,
    statedSha256: "stated",
    signatures: [{ value: "a" }, { value: "b" }],
  });
  expect(parsePayload({ note: "" }).sha256).not.toBe(signedLock.sha256);
});

test("serializes a lock as indented JSON, with a signatures list only from the second signature", () => {
  const lock = parsePayload();
  const serializeWithSignatures = (...values) => serializeLock(lock, values.map(createSignature));
  const unsigned = { ...createLockPayload(), payloadSha256: lock.sha256 };
  expect(serializeWithSignatures()).toStartWith('{\n  "version": 1,\n');
  expect(JSON.parse(serializeWithSignatures())).toEqual(unsigned);
  expect(JSON.parse(serializeWithSignatures("a"))).toEqual({
    ...unsigned,
    signature: createSignature("a"),
  });
  expect(JSON.parse(serializeWithSignatures("a", "b"))).toEqual({
    ...unsigned,
    signature: createSignature("a"),
    signatures: [createSignature("b")],
  });
});
