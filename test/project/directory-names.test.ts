// A directory's name exempts examples, doc sites and test helpers, but no module of the product.
import { expect } from "bun:test";
import { detectSuites } from "../../src/project/suites.ts";
import { createSuiteDetector } from "../../src/session/test-commands.ts";
import { scenario } from "../support/project.ts";
import { openSession } from "../support/session.ts";

const formatGoFile = (name) => `package ${name}\n\nfunc Render() {}\n`;
const formatJavaFile = (name) => `package ${name};\n\nclass A {}\n`;
const CODE = "export const a = 1;\n";

const SOURCE_FILES = {
  "doc/render.go": formatGoFile("doc"),
  "examples/render.go": formatGoFile("examples"),
  "tools/render.go": formatGoFile("tools"),
  "spec/render.go": formatGoFile("spec"),
  "shop/__init__.py": "",
  "shop/examples/__init__.py": "",
  "shop/examples/render.py": "",
  "shop/specs/__init__.py": "",
  "src/docs/render.py": "",
  "src/scripts/render.py": "",
  "src/main/java/com/example/A.java": formatJavaFile("com.example"),
  "src/main/java/com/shop/test/A.java": formatJavaFile("com.shop.test"),
  "java/com/example/A.java": formatJavaFile("com.example"),
  "src/examples/mod.rs": "",
  "src/bench/mod.rs": "",
  "app/docs/page.jsx": CODE,
  "app/test/page.jsx": CODE,
  "pages/examples/basic.jsx": CODE,
  "pages/api/test/send.js": CODE,
  "routes/specs/list.js": CODE,
};
const OTHER_FILES = {
  "examples/hello/main.go": formatGoFile("main"),
  "docs/doc.go": "// Package docs describes the module.\npackage docs\n",
  "benchmarks/go.mod": "module example.test/benchmarks\n",
  "benchmarks/load/render.go": formatGoFile("load"),
  "examples/__init__.py": "",
  "docs/conf.py": "",
  "shop/benchmarks/script.py": "",
  "examples/src/main/java/com/shop/A.java": formatJavaFile("com.shop"),
  "benches/render.rs": "",
  "website/pages/examples/basic.jsx": CODE,
  "examples/next/app/docs/page.jsx": CODE,
};
const TEST_FILES = {
  "doc/render_test.go": 'package doc\n\nimport "testing"\n\nfunc TestRender(t *testing.T) {}\n',
  "test/render.go": formatGoFile("test"),
  "doc/testdata/render.go": formatGoFile("sample"),
  "shop/tests/__init__.py": "",
  "src/test/java/com/example/A.java": formatJavaFile("com.example"),
  "e2e/pages/login.js": CODE,
  "routes/__tests__/server.js": CODE,
};

scenario("modules and routes are source in a directory of any name", async (sandbox) => {
  const project = await sandbox.createProject({
    "go.mod": "module example.test/shop\n",
    ...SOURCE_FILES,
    ...OTHER_FILES,
    ...TEST_FILES,
  });
  const session = await openSession(project);
  const groups = { source: SOURCE_FILES, other: OTHER_FILES, test: TEST_FILES };
  const expected = Object.entries(groups).flatMap(([kind, files]) =>
    Object.keys(files).map((path) => [path, kind]),
  );
  expect(expected.map(([path]) => [path, session.classifier.getKind(path)])).toEqual(expected);
  const suites = detectSuites(createSuiteDetector(session), session.head);
  expect(suites.map(({ invocation }) => invocation.runner.name)).toContain("go");
});

scenario("the root's runner is not assumed for a test of an unknown runner", async (sandbox) => {
  const project = await sandbox.createProject({
    "package.json": { devDependencies: { vitest: "*" } },
    "packages/a/package.json": { scripts: { test: "ava" } },
    "packages/a/a.test.js": 'import test from "ava";\ntest("a", (t) => t.pass());\n',
  });
  const session = await openSession(project);
  expect(detectSuites(createSuiteDetector(session), session.head)).toEqual([]);
});
