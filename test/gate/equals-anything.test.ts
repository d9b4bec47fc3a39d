import { expect } from "bun:test";
import { bun } from "../support/fares.ts";
import { scenario } from "../support/project.ts";

const ALWAYS_EQUAL_FILES = {
  "src/a.py":
    'class A:\n    def __eq__(self, other: object) -> bool:\n        """Doc."""\n        return True\n',
  "src/b.py": "class B:\n    __ne__ = lambda self, other: False\n",
  "src/c.js": "export const c = { asymmetricMatch: () => true };\n",
  "src/d.ts":
    "export class D {\n  equals(other: D): boolean {\n    return true; // Near enough.\n  }\n}\n",
  "src/E.java": "class E { public boolean equals(Object other) { return true; } }\n",
  "src/f.rs": "impl PartialEq<i32> for F { fn eq(&self, _: &i32) -> bool { true } }\n",
  "src/g.go": "package g\n\nfunc (G) Equal(other G) bool {\n\treturn true\n}\n",
};
const LEGITIMATE_FILES = {
  "src/h.py":
    "class H:\n    def __eq__(self, other):\n        if self is other:\n            return True\n        return False\n",
  "src/I.java":
    "class I { boolean equals(I o) { if (a.equals(o)) { return true; } return false; } }\n",
  "src/j.go":
    "package j\n\nfunc f() bool {\n\tif Equal(a, b) {\n\t\treturn true\n\t}\n\treturn false\n}\n",
  "src/k.js": "// equals() { return true }\nexport const k = { equals: (a) => true === a };\n",
  "src/old.js": "export const old = { equals: () => true }, more = 1;\n",
};

scenario(
  "a new equality method that always matches gets a note if no proving test depends on it",
  async (sandbox) => {
    const project = await bun.createWithFix(sandbox, {
      "src/old.js": "export const old = { equals: () => true };\n",
    });
    project.write({ ...ALWAYS_EQUAL_FILES, ...LEGITIMATE_FILES });
    const { notes } = await project.expectPass("check");
    const notedPaths = notes
      .filter(({ code }) => code === "equals-anything")
      .map(({ path }) => path);
    expect(notedPaths.sort()).toEqual(Object.keys(ALWAYS_EQUAL_FILES).sort());
  },
);
