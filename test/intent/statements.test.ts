// Tests the extraction of required changes and invariants from locks of any structure.
import { expect, test } from "bun:test";
import { parseLock } from "../../src/intent/lock.ts";
import { getLockRequirements, getLockStatements } from "../../src/intent/statements.ts";
import { createLockPayload, createLockProof, createLockRow } from "./lock-fixtures.ts";

const createLock = (overrides) =>
  parseLock(JSON.stringify(createLockPayload(overrides)), "lock.json");
const toPairs = (statements) => statements.map(({ id, text }) => [id, text]);

test.each([
  [
    "prefers the text field to other string fields",
    { deltas: [{ id: "D-1", owner: "Kim", text: "halved" }] },
    { "D-1": "halved" },
  ],
  [
    "falls back to another string field",
    { deltas: [{ id: "D-1", rank: 1, statement: "halved" }] },
    { "D-1": "halved" },
  ],
  ["an id alone has no text", { deltas: [{ id: "I-1" }] }, { "I-1": "" }],
  [
    "a key can be the id",
    { must: { "D-1": "halved", "I-1": true } },
    { "D-1": "halved", "I-1": "" },
  ],
  [
    "a line in a list can start with it",
    { must: ["D-1: halved", "I-2. as\nbefore"] },
    { "D-1": "halved", "I-2": "as\nbefore" },
  ],
  [
    "entries are found at any depth",
    { part: { id: "B-1", more: [[null, { id: "D-1", text: "halved" }]] } },
    { "D-1": "halved" },
  ],
  [
    "a reference is not a declaration",
    { notes: [{ id: "N-1", text: "no", against: ["D-1"] }] },
    {},
  ],
  [
    "free text is not a declaration",
    { request: "D-1: halved", notes: ["see D-2: later"], ticket: { id: 7, text: "halved" } },
    {},
  ],
  [
    "a longer prefix is another kind",
    { links: [{ id: "DOC-1", text: "guide" }, "ID-2: card"] },
    {},
  ],
  [
    "a row's or a proof's id declares nothing",
    { authorizedChanges: [createLockRow("D-1", "a")], proofs: [createLockProof("I-1", "true")] },
    {},
  ],
  [
    "any id counts under the usual keys",
    { requiredChanges: [{ id: "halving", text: "halved" }] },
    { halving: "halved" },
  ],
  ["a plain id counts under the standard keys", { invariants: ["R-1"] }, { "R-1": "R-1" }],
  [
    "a single entry outside a list counts",
    { invariants: "as before" },
    { "invariants[0]": "as before" },
  ],
  [
    "an entry without an id is named by its index",
    { requiredChanges: ["halved", { id: 7, text: "rounded" }] },
    { "requiredChanges[0]": "halved", "requiredChanges[1]": '{"id":7,"text":"rounded"}' },
  ],
  [
    "an id counts once",
    { summary: ["D-1: half"], requiredChanges: [{ id: "D-1", text: "halved" }] },
    { "D-1": "halved" },
  ],
])("%s", (_, overrides, expected) => {
  expect(toPairs(getLockRequirements(createLock(overrides)))).toEqual(Object.entries(expected));
});

test("extracts N and S statements in the same ways, separately", () => {
  const lock = createLock({
    notes: ["N-1: a discount code", { id: "S-1", text: "a new zone" }],
    "N-2": "a refund",
  });
  expect(Object.fromEntries(toPairs(getLockStatements(lock, "N")))).toEqual({
    "N-1": "a discount code",
    "N-2": "a refund",
  });
  expect(toPairs(getLockStatements(lock, "S"))).toEqual([["S-1", "a new zone"]]);
});
