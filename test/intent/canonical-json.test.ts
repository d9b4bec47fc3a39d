import { expect, test } from "bun:test";
import { toCanonicalJson } from "../../src/intent/canonical-json.ts";
import { computeSha256 } from "../../src/system/file-version.ts";
import { assertUnambiguousJson } from "../../src/system/schema.ts";
import { createSeededRandom } from "../support/seeded-random.ts";

const canonicalizeText = (json) => toCanonicalJson(JSON.parse(json));

// The values in the first three tests are from RFC 8785, sections 3.2.2 to 3.2.4 and appendix B.
test("serializes the RFC's sample to the expected bytes", () => {
  const input = String.raw`{
    "numbers": [333333333.33333329, 1E30, 4.50, 2e-3, 0.000000000000000000000000001],
    "string": "\u20ac$\u000F\u000aA'\u0042\u0022\u005c\\\"\/",
    "literals": [null, true, false]
  }`;
  const bytes = Buffer.from(
    "7b226c69746572616c73223a5b6e756c6c2c747275652c66616c73655d2c226e756d62657273223a5b3333333333333333332e333333333333332c" +
      "31652b33302c342e352c302e3030322c31652d32375d2c22737472696e67223a22e282ac245c75303030665c6e4127425c225c5c5c5c5c222f227d",
    "hex",
  );
  expect(canonicalizeText(input)).toBe(bytes.toString());
  expect(computeSha256(canonicalizeText(input))).toBe(
    "2d5e01a318d0f0879ab568c4be289c8b1f64ef8921a53c6277d5e069978baacb",
  );
});

test("keys are ordered by UTF-16 code units, digits included", () => {
  const input = String.raw`{"\u20ac":5,"\r":1,"\ufb33":7,"1":2,"\ud83d\ude00":6,"\u0080":3,"\u00f6":4}`;
  expect(canonicalizeText(input).match(/(?<=:)\d/g)).toEqual(["1", "2", "3", "4", "5", "6", "7"]);
  expect(canonicalizeText('{"10":0,"9":0,"a":{"2":0,"10":0}}')).toBe(
    '{"10":0,"9":0,"a":{"10":0,"2":0}}',
  );
});

test.each([
  ["0000000000000000", "0"],
  ["8000000000000000", "0"],
  ["0000000000000001", "5e-324"],
  ["8000000000000001", "-5e-324"],
  ["7fefffffffffffff", "1.7976931348623157e+308"],
  ["4340000000000000", "9007199254740992"],
  ["4430000000000000", "295147905179352830000"],
  ["44b52d02c7e14af5", "9.999999999999997e+22"],
  ["44b52d02c7e14af6", "1e+23"],
  ["444b1ae4d6e2ef4f", "999999999999999900000"],
  ["444b1ae4d6e2ef50", "1e+21"],
  ["3eb0c6f7a0b5ed8c", "9.999999999999997e-7"],
  ["3eb0c6f7a0b5ed8d", "0.000001"],
  ["41b3de4355555554", "333333333.33333325"],
  ["becbf647612f3696", "-0.0000033333333333333333"],
  ["43143ff3c1cb0959", "1424953923781206.2"],
])("the number with bits %s is %s", (bits, expected) => {
  expect(toCanonicalJson(Buffer.from(bits, "hex").readDoubleBE())).toBe(expected);
});

test("rejects values that the RFC cannot represent", () => {
  expect(() => canonicalizeText("1e999")).toThrow(/too large/);
  expect(() => canonicalizeText('"\\ud800"')).toThrow(/surrogate/);
});

test("a key named __proto__ is hashed like any other", () => {
  expect(canonicalizeText('{"a":1,"__proto__":{"b":2}}')).toBe('{"__proto__":{"b":2},"a":1}');
});

test.each([
  ['{"a":1,\n"a":2}', /duplicate key "a" on line 2/],
  ['{"a":1,"\\u0061" :2}', /duplicate key "a"/],
  ['[{"x":{"a":[],"b":{},"a":0}}]', /duplicate key "a"/],
  [`${"[".repeat(200)}${"]".repeat(200)}`, /nested/],
])("ambiguous JSON is refused: %j", (json, problem) => {
  expect(() => assertUnambiguousJson(json)).toThrow(problem);
});

test("the same key in two objects, or inside a string, is not a duplicate", () => {
  expect(() =>
    assertUnambiguousJson('{"a":{"a":1},"b":[{"a":"\\"a\\": {"},{"a":"a"}]}'),
  ).not.toThrow();
});

test("the canonical form is independent of formatting and key order, and round-trips", () => {
  const { nextInt, pickItem, createList } = createSeededRandom();
  const generateString = () => createList(3, () => pickItem([...'a1"\\:{[\né😀'])).join("");
  const generateValue = (depth) =>
    pickItem([
      generateString,
      () => pickItem([null, true, nextInt(1000) / 8, 1e21]),
      () => (depth ? createList(3, () => generateValue(depth - 1)) : []),
      () =>
        depth
          ? Object.fromEntries(createList(4, () => [generateString(), generateValue(depth - 1)]))
          : {},
    ])();
  const reverseKeys = (_, inner) =>
    inner?.constructor === Object ? Object.fromEntries(Object.entries(inner).reverse()) : inner;
  for (let round = 0; round < 1000; round++) {
    const original = generateValue(4);
    const json = JSON.stringify(original, reverseKeys, nextInt(3));
    assertUnambiguousJson(json);
    expect(canonicalizeText(json)).toBe(toCanonicalJson(original));
    expect(JSON.parse(canonicalizeText(json))).toEqual(original);
    expect(() => assertUnambiguousJson(`{"a":${json},"a":0}`)).toThrow(/duplicate key "a"/);
  }
});

test("finds a duplicate key after a string with millions of escapes", () => {
  expect(() => assertUnambiguousJson(`{"a":"${'\\"'.repeat(3_000_000)}","a":0}`)).toThrow(
    /duplicate key "a"/,
  );
});
