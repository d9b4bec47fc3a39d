import { expect, test } from "bun:test";
import { readCodeFile } from "../../src/languages/read.ts";
import type { CodeFile } from "../../src/syntax/types.ts";

const readTestFile = (text: string) => readCodeFile("a.ts", text) as CodeFile;
const support = readTestFile(`
  export function same(a, b) { inner(a, b) }
  const inner = (a, b) => expect(a).toEqual(b);
  export const checkNothing = () => {};
  export default function (a) { assert.equal(a, 1) }`);

function inspectFirstTest(text: string): string {
  const [first] = readTestFile(text).inspectTests([support]);
  return [first?.assertion, ...(first?.weaknesses ?? [])].join(" ");
}

const BODIES: Record<string, string[]> = {
  real: [
    "expect(f(1)).toBe(2)",
    "await expect(f()).rejects.toThrow()",
    "expect<A>(f()).not.toBe(f())",
    "assert.ok(a === b)",
    'require("node:assert").equal(f(), 1)',
    "assert(x.includes(y))",
    "t.assert.equal(f(), 1)",
    "const { assert: a } = t; a.equal(f(), 1)",
    "expect(f()).to.be.true",
    "f().should.equal(1)",
    'await request(app).get("/").expect(200)',
    "await agent.expect(200)",
    'if (f() !== 1) throw new Error("no")',
    "f((error) => done(error))",
    't.test("b", (t) => t.assert.equal(f(), 1))',
    "verifyOutput(f())",
    "const seen = []; f(seen); expect(seen).toEqual([])",
    "let n = 0; f(() => n++); expect(n).toBe(0)",
    "const n = 1; all.forEach((n) => expect(n).toBe(1))",
    "expect(4).toBeEven()",
    "if (a) return; expect(f()).toBe(1)",
    "f(() => { return 1 }); expect(f()).toBe(1)",
    "if (false) a(); else expect(f()).toBe(1)",
    "try { expect(f()).toBe(1) } finally {}",
    "try { clean() } catch {} expect(f()).toBe(1)",
    "try { f() } catch { expect(true).toBe(false) }",
    "const m = mock(() => 1); f(m); expect(m).toHaveBeenCalled()",
    "const m = mock(); debounce(() => m())(); expect(m).toHaveBeenCalledTimes(1)",
    "const m = mock(f); expect(m(1)).toBe(2)",
    "const m = mock(() => 1); expect(f(m)).toBe(1)",
  ],
  "none no-assertion": [
    "",
    'f("expect(a).toBe(1)") // expect(a).toBe(1)',
    "expect(f())",
    "expect(f()).toBe",
    "expect.assertions(0)",
    "return; expect(f()).toBe(1)",
    "return\nexpect(f()).toBe(1)",
    "try { expect(f()).toBe(1) } catch {}",
    "try { expect(f()).toBe(1) } catch (error) { /* later */ }",
    "if (false) { expect(f()).toBe(1) }",
    "const unused = () => expect(f()).toBe(1)",
    "setTimeout(done, 1); done()",
  ],
  "none tautology": [
    "f(); expect(true).toBe(true)",
    "expect(1 + 1).toEqual(2)",
    'assert.ok(true, "message " + a)',
    "const a = 5; expect(a).toBe(5)",
    "const a = { b: [1] }; expect(a).toEqual({ b: [1] })",
    "const a = f(); assert.equal(a, a)",
    "assert(a.b === a.b)",
  ],
  "self-comparison tautology": ["expect(f(1)).toBe(f(1))"],
  "real only-truthy": [
    "expect(f()).toBeDefined()",
    "assert.ok(f())",
    "expect(f()).not.toBeNull(); expect(1).toBe(1)",
  ],
  "real only-snapshot": ["expect(f()).toMatchSnapshot()", "t.assert.snapshot(f())"],
  "none only-mock-echo": [
    "const m = mock(() => 5); expect(m()).toBe(5)",
    "const m = vi.fn().mockResolvedValue(5); const r = await m(); expect(r).toBe(5)",
    'jest.spyOn(a, "b").mockReturnValue(5); expect(a.b()).toBe(5)',
    "const m = jest.fn(); m(1); expect(m).toHaveBeenCalledWith(1)",
    "const m = t.mock.fn(); m(); assert.equal(m.mock.callCount(), 1)",
    "const a = { b: vi.fn(() => 1) }; expect(a.b()).toBe(1)",
  ],
  "real skipped": ["t.skip(); expect(f()).toBe(1)"],
};

for (const [expected, bodies] of Object.entries(BODIES)) {
  test.each(bodies)(`${expected}: %j`, (body) => {
    expect(inspectFirstTest(`test("a", async (t) => { ${body} })`)).toBe(expected);
  });
}

test.each([
  ['import { equal as eq } from "node:assert/strict"; test("a", () => eq(f(), 1))', "real"],
  ['const a = require("assert").strict; test("a", () => a.equal(f(), 1))', "real"],
  ['import { same as s } from "./h"; test("a", () => s(f(), 1))', "real"],
  ['import * as h from "./h"; test("a", () => h.same(f(), 1))', "real"],
  ['import one from "./h"; test("a", () => one(f()))', "real"],
  ['import { checkNothing } from "./h"; test("a", () => checkNothing(f()))', "none no-assertion"],
  ['test("a", body); function body(): void { expect(f()).toBe(1) }', "real"],
  ['test("a", body); function body() { body() }', "none no-assertion"],
  ['for (const body of bodies) test("a", body)', "real"],
  [
    'test("a", () => app()); test("b", () => { const app = () => expect(f()).toBe(1); app() })',
    "none no-assertion",
  ],
  ['describe.only("a", () => { it("b", () => expect(f()).toBe(1)) })', "real only"],
  ['test("a", { skip: "why" }, () => expect(f()).toBe(1))', "real skipped"],
  ['test("a", { skip: isWindows }, () => expect(f()).toBe(1))', "real"],
  ['test.todo("a")', "none no-assertion skipped"],
])("%j is classified as %j", (text, expected) => {
  expect(inspectFirstTest(text)).toBe(expected);
});
