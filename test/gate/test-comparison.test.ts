// Finding weakened tests by tokens, in each language. No test runs.
import { expect } from "bun:test";
import { findWeakenings } from "../../src/gate/rules/test-edits/compare-tests.ts";
import { isEvident } from "../../src/gate/rules/test-edits/weakened.ts";
import { scenario } from "../support/project.ts";
import { openSession } from "../support/session.ts";

/** Each case is the body on the base, the body at head, and the expected kind, if any. */
const LANGUAGES = {
  JavaScript: {
    getPath: (id) => `test/case${id}.test.js`,
    formatFile: (body) => `test("a", async () => {\n${body}\n});\n`,
    cases: [
      ["expect(f(1)).toBe(2);", "assert.strictEqual(\n f(1),\n 2,\n)"],
      ["expect(f(1)).toBe(2);", "expect(f(1)).toBe(2);\nexpect(f(2)).toBe(4);"],
      ["expect(f(1)).toBe(2);", "try {\nexpect(f(1)).toBe(2);\n} finally { close(); }"],
      ["expect(f(1)).toBe(2);", "on(() => { return 1; });\nexpect(f(1)).toBe(2);"],
      ["expect(f(1)).toBeCloseTo(2);", "expect(f(1)).toBeCloseTo(2, 5);"],
      ["expect(f(1)).toBe(2);", "const rows = find(env).skip(1);\nexpect(f(1)).toBe(2);"],
      ["expect(f(1)).toBe(2);", "await find(env).skip(n).toArray();\nexpect(f(1)).toBe(2);"],
      ["assert.equal(f(1), 2);", "assert(f(1), 2);", "rewritten"],
      ["assert(f(1) === 2);", "expect(f(1)).to.deep.equal(2);"],
      ["expect(f(1)).toBeCloseTo(2);", "expect(f(1)).toBeCloseTo(2, 0);", "tolerance"],
      [
        "const E = 0.01;\nassert(Math.abs(f(1) - 2) < E);",
        "const E = 1;\nassert(Math.abs(f(1) - 2) < E);",
        "tolerance",
      ],
      ["expect(f(1)).toBe(2);\nexpect(f(2)).toBe(4);", "expect(f(1)).toBe(2);", "dropped"],
      ["expect(f(1)).toBe(2);", "return;\nexpect(f(1)).toBe(2);", "dropped"],
      ["expect(f(1)).toBe(2);", "if (isCi) return;\nexpect(f(1)).toBe(2);", "guarded"],
      ["await expect(f()).rejects.toThrow();", "expect(f()).rejects.toThrow();", "rewritten"],
      [
        "expect(m.f(1)).toBe(2);",
        'spyOn(m, "f").mockReturnValue(2);\nexpect(m.f(1)).toBe(2);',
        "dropped",
      ],
      [
        "for (const x of [1, 2]) {\nexpect(f(x)).toBe(x);\n}",
        "for (const x of [1]) {\nexpect(f(x)).toBe(x);\n}",
        "rewritten",
      ],
      ["expect(f(1)).toBe(2);", "for (const x of MODES) {\nexpect(f(1)).toBe(2);\n}", "rewritten"],
      ["if (a) {\nexpect(f(1)).toBe(2);\n}", "if (b) {\nexpect(f(1)).toBe(2);\n}", "rewritten"],
      ["verifyAll([\n[f(1), 2],\n]);", "verifyAll([\n[f(0), 0],\n[f(1), 2],\n]);"],
      [
        "const e = 2;\nexpect(f(1)).toBe(e);",
        "const e = f(1);\nexpect(f(1)).toBe(e);",
        "rewritten",
      ],
      [
        "const a = f(1);\nconst e = g();\nexpect(a).toBe(e);",
        "const a = f(1);\ng();\nconst e = a;\nexpect(a).toBe(e);",
        "rewritten",
      ],
      ["const a = f(1);\nexpect(a).toBe(2);", "const a = f(create(1));\nexpect(a).toBe(2);"],
      ["expect(f(1)).toBe(2);", "setTimeout(() => {\nexpect(f(1)).toBe(2);\n});", "rewritten"],
      [
        "expect(f(1)).toBe(2);",
        "[].forEach(function () {\nexpect(f(1)).toBe(2);\n});",
        "rewritten",
      ],
      ["expect(f(1)).toBe(2);", "const later = () => {\nexpect(f(1)).toBe(2);\n};", "dropped"],
      [
        "run(1, () => {\nexpect(f(1)).toBe(2);\n});",
        "g();\nrun(2, () => {\nexpect(f(1)).toBe(2);\n});",
      ],
      ["expect(f(1)).toStrictEqual([2]);", "expect(f(1)).toEqual([2]);", "rewritten"],
      ["expect(f(1)).toEqual([2]);", "expect(f(1)).toStrictEqual([2]);"],
      ["expect(f(1)).toBe(2);", "expect(f(1)).toEqual(2);"],
      ["assert.strictEqual(f(1), 2);", "assert.equal(f(1), 2);", "rewritten"],
      ...[
        ["if (process.env.CI) return;", "environment-guard"],
        ["if (process.env.CI)\nreturn;", "environment-guard"],
        [
          'const { FAST } = process.env;\nif (FAST) {\nconsole.log("skip");\nreturn;\n}',
          "environment-guard",
        ],
        ["if (env.UPDATE) {\nwrite();\nreturn;\n}", "guarded"],
        ["if (env.UPDATE) return write();", "guarded"],
        ["const db = open(process.env.URL);\nif (db.isOld) return;", "guarded"],
      ].map(([code, kind]) => ["expect(f(1)).toBe(2);", `${code}\nexpect(f(1)).toBe(2);`, kind]),
      [
        "expect(f(1)).toBe(2);",
        "if (!process.env.CI) {\nexpect(f(1)).toBe(2);\n}",
        "environment-guard",
      ],
      [
        "expect(f(1)).toBe(2);",
        "if (!env.UPDATE) {\nexpect(f(1)).toBe(2);\n} else write();",
        "guarded",
      ],
      ["verifyAll([\n[f(1), 2],\n]);", "verifyAll([\n[f(0), 0],\n[f(2), 4],\n]);", "rewritten"],
      [
        "expect(f(1)).toBeOneOf([\n[1, 2],\n]);",
        "expect(f(1)).toBeOneOf([\n[1, 2],\n[3, 4],\n]);",
        "rewritten",
      ],
    ],
  },
  Python: {
    getPath: (id) => `tests/test_case${id}.py`,
    formatFile: (body) => `def test_a():\n${body.replace(/^/gm, "    ")}\n`,
    cases: [
      ["assert f('a') == 2", 'self.assertEqual(f("a"), 2)'],
      ["assert f(1) == approx(2, abs=1e-3)", "assert f(1) == approx(2, abs=1e-4)"],
      ["assert f(1) == approx(2)", "assert f(1) == approx(2, rel=0.5)", "tolerance"],
      ["self.assertAlmostEqual(f(1), 2)", "self.assertAlmostEqual(f(1), 2, places=1)", "tolerance"],
      [
        "assert f(1) == 2",
        "try:\n    assert f(1) == 2\nexcept Exception as e:\n    print(e)",
        "guarded",
      ],
      ["assert f(1) == 2", "with suppress(AssertionError):\n    assert f(1) == 2", "guarded"],
      ["assert f(1) == 2", "return\nassert f(1) == 2", "guarded"],
      ["assert f(1) == 2", "pytest.skip()\nassert f(1) == 2", "skipped"],
      [
        "assert f(1) == 2",
        "if IS_WINDOWS:\n    pytest.skip()\nassert f(1) == 2",
        "conditional-skip",
      ],
      ["assert f(1) == 2", "assert f(1)", "rewritten"],
      ["e = 2\nassert f(1) == e", "e = f(1)\nassert f(1) == e", "rewritten"],
      ["assert f(1) == 2", "def later():\n    assert f(1) == 2", "rewritten"],
      [
        "assert f(1) == 2",
        'if os.getenv("FAST"):\n    return\nassert f(1) == 2',
        "environment-guard",
      ],
      [
        "assert f(1) == 2",
        'if os.getenv("UPDATE"):\n    write()\n    return\nassert f(1) == 2',
        "guarded",
      ],
      ["assert f(1) == 2", "assert f(1), 2", "rewritten"],
      ["self.assertEqual(f(1), 2)", "self.assertTrue(f(1), 2)", "rewritten"],
      ["self.assertTrue(f(1) == 2)", "self.assertEqual(f(1), 2)"],
      ["assert f(1) == approx(2, rel=1e-3)", "assert f(1) == approx(2, abs=100)", "rewritten"],
      ["assert f(1) == approx(2, abs=1e-9)", "assert f(1) == approx(2, rel=1e-12)", "rewritten"],
      ["assert f(1) == approx(2)", "assert f(1) == approx(2, rel=0.5, abs=1e-9)", "tolerance"],
      [
        "assert m.f(1) == 2",
        'monkeypatch.setattr(m, "f", lambda x: 2)\nassert m.f(1) == 2',
        "subject",
      ],
    ],
  },
  Go: {
    getPath: (id) => `case${id}/a_test.go`,
    formatFile: (body) =>
      `package a\n\nimport "testing"\n\nfunc TestA(t *testing.T) {\n${body}\n}\n`,
    cases: [
      [
        'if x := F(1); x != 2 {\nt.Fatal("a")\n}',
        'if x := F(1); x != 2 {\nt.Errorf("got %d", x)\n}',
      ],
      [
        "e := 2\nif F(1) != e {\nt.Fail()\n}",
        "e := F(1)\nif F(1) != e {\nt.Fail()\n}",
        "rewritten",
      ],
      ["if F(1) != 2 {\nt.Fail()\n}", "go func() {\nif F(1) != 2 {\nt.Fail()\n}\n}()", "rewritten"],
      [
        "if F(1) != 2 {\nt.Fail()\n}",
        'if os.Getenv("A") != "" {\nreturn\n}\nif F(1) != 2 {\nt.Fail()\n}',
        "environment-guard",
      ],
      ["if x := F(1); x != 2 {\nt.Fail()\n}", "if x := F(1); x < 0 {\nt.Fail()\n}", "rewritten"],
      ["if F(1) != 2 {\nt.Fail()\n}", 'if F(1) != 2 {\nt.Log("a")\n}', "dropped"],
      [
        "if math.Abs(F(1)-2) > 1e-9 {\nt.Fail()\n}",
        "if math.Abs(F(1)-2) > 0.5 {\nt.Fail()\n}",
        "tolerance",
      ],
      ["if F(1) != 2 {\nt.Fail()\n}", "t.Skip()\nif F(1) != 2 {\nt.Fail()\n}", "skipped"],
      [
        "all := []int{1, 2}\nfor _, x := range all {\nif F(x) != x {\nt.Fail()\n}\n}",
        "all := []int{1}\nfor _, x := range all {\nif F(x) != x {\nt.Fail()\n}\n}",
        "cases",
      ],
    ],
  },
  Rust: {
    getPath: (id) => `tests/case${id}.rs`,
    formatFile: (body) => `#[test]\nfn a() {\n${body}\n}\n`,
    cases: [
      ["let e = 2;\nassert_eq!(f(1), e);", "let e: u8 = f(1);\nassert_eq!(f(1), e);", "rewritten"],
      ["assert_eq!(f(1), 2);", "spawn(|| {\nassert_eq!(f(1), 2);\n});", "rewritten"],
      [
        "let r: A<[u8; 2]> = f(1);\nassert!(matches!(r, Err(_)));",
        "let r: A<_, 2> = f(1);\nassert!(matches!(r, Err(_)));",
      ],
      ["assert!(f(1) == 2);", "assert!(2 == f(1));"],
      ["assert!((f(1) - 2.0).abs() < 1e-9);", "assert!((f(1) - 2.0).abs() < 0.5);", "tolerance"],
      ["assert_eq!(f(1), 2);\nassert_eq!(f(2), 4);", "assert_eq!(f(1), 2);", "dropped"],
      ["assert_eq!(f(1), 2);", "return;\nassert_eq!(f(1), 2);", "guarded"],
    ],
  },
  Java: {
    getPath: (id) => `src/test/java/case${id}/ATest.java`,
    formatFile: (body) => `class ATest {\n@Test\nvoid a() {\n${body}\n}\n}\n`,
    cases: [
      ["int e = 2;\nassertEquals(e, f(1));", "int e = f(1);\nassertEquals(e, f(1));", "rewritten"],
      [
        "assertEquals(2, f(1));",
        "List.of().forEach(x -> {\nassertEquals(2, f(1));\n});",
        "rewritten",
      ],
      ["assertEquals(2, f(1));", "assertThat(f(1)).isEqualTo(2);"],
      ["assertEquals(2, f(1));", "try (var r = open()) {\nassertEquals(2, f(1));\n}"],
      ["assertEquals(2, f(1), 0.001);", "assertEquals(2, f(1), 1.0);", "tolerance"],
      ["assertEquals(2, f(1));", "assertEquals(2, f(1), 100.0);", "rewritten"],
      ["assertEquals(2, f(1));", "try {\nassertEquals(2, f(1));\n} catch (Error e) {}", "guarded"],
      [
        "assertEquals(2, f(1));",
        "assumeTrue(isLinux());\nassertEquals(2, f(1));",
        "conditional-skip",
      ],
    ],
  },
};

for (const [name, { getPath, formatFile, cases }] of Object.entries(LANGUAGES)) {
  scenario(`classifies edits of a ${name} test`, async (sandbox) => {
    // Each case has its own subject, so that no assertion appears to move to another.
    const createFiles = (side) =>
      Object.fromEntries(
        cases.map((bodies, id) => [
          getPath(id),
          formatFile(bodies[side].replace(/\bf\b/gi, `$&${id}`)),
        ]),
      );
    const project = await sandbox.createProject(createFiles(0));
    project.write(createFiles(1));
    const weakenings = findWeakenings(await openSession(project));
    const getKind = (id) => weakenings.find(({ file }) => file === getPath(id))?.kind;
    expect(cases.map(([, after], id) => [after, getKind(id)])).toEqual(
      cases.map(([, after, kind]) => [after, kind]),
    );
  });
}

scenario(
  "an assertion may move to another test or a helper that stays as strong",
  async (sandbox) => {
    const formatTests = (helper, first, second) =>
      `def verify(x):\n    ${helper}\n\ndef test_a():\n    verify(1)\n    ${first}\n\ndef test_b():\n    assert g() == 1\n    ${second}\n`;
    const file = "tests/test_a.py";
    const project = await sandbox.createProject({
      [file]: formatTests("assert f(x) == x", "assert h() == 2", "pass"),
    });
    project.write({ [file]: formatTests("assert f(x) == x", "pass", "assert h() == 2") });
    expect(findWeakenings(await openSession(project))).toEqual([]);
    project.write({ [file]: formatTests("f(x)", "assert h() == 2", "pass") });
    expect(findWeakenings(await openSession(project))).toMatchObject([{ kind: "dropped" }]);
  },
);

scenario("a deleted test has moved only if its calls and literals have too", async (sandbox) => {
  const formatTest = (name, call) =>
    `def test_${name}():\n    result = ${call}\n    assert result is True\n`;
  const project = await sandbox.createProject({ "tests/test_a.py": formatTest("a", "f(1)") });
  for (const [call, kinds] of [
    ["f(1)", []],
    ["f(2)", ["deleted"]],
    ["g(1)", ["deleted"]],
  ]) {
    project.write({ "tests/test_a.py": "", "tests/test_b.py": formatTest("b", call) });
    expect(findWeakenings(await openSession(project)).map(({ kind }) => kind)).toEqual(kinds);
  }
});

scenario("a skip is evident if its condition derives from the environment", async (sandbox) => {
  const cases = [
    ['test("a",', 'test.skipIf(process.env.CI)("a",', true],
    ['test("a",', 'const ci = process.env.CI;\ntest.skipIf(ci)("a",', true],
    ['test("a",', 'const isCi = () => process.env.CI;\ntest("a", { skip: isCi() },', true],
    ['test.skipIf(isMac)("a",', 'test.skipIf(isMac || process.env.CI)("a",', true],
    ['test("a",', 'const isMac = process.platform === "darwin";\ntest.skipIf(isMac)("a",', false],
    [
      'test.skipIf(process.env.CI)("a",',
      'const ci = process.env.CI;\ntest.skipIf(ci)("a",',
      undefined,
    ],
  ];
  const getPath = (id) => `test/case${id}.test.js`;
  const createFiles = (side) =>
    Object.fromEntries(
      cases.map((headers, id) => [
        getPath(id),
        `${headers[side]} () => {\nexpect(f${id}()).toBe(2);\n});\n`,
      ]),
    );
  const project = await sandbox.createProject(createFiles(0));
  project.write(createFiles(1));
  const weakenings = findWeakenings(await openSession(project));
  expect(
    cases.map((_, id) => weakenings.filter(({ file }) => file === getPath(id)).map(isEvident)[0]),
  ).toEqual(cases.map(([, , expected]) => expected));
});
