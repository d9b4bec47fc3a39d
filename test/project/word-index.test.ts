import { expect } from "bun:test";
import { bun } from "../support/fares.ts";
import { scenario } from "../support/project.ts";
import { openSession } from "../support/session.ts";

const COUNT = 60;
const createFiles = (createEntry) =>
  Object.fromEntries(Array.from({ length: COUNT }, (_, index) => createEntry(index)));

scenario(
  "classifies many data files with few searches, and with the same result as for one file",
  async (sandbox) => {
    const project = await bun.createProject(sandbox, {
      ...createFiles((index) => [`data/größe ${index}.json`, "{}"]),
      "src/first.js": 'import "../data/größe 0.json";\nimport "../data/größe 59.json";\n',
      "src/dropped.js": 'import "../data/größe 58.json";\n',
      "src/gone.js": 'import "../data/größe 57.json";\n',
      "src/prose.js": "// größe 56.json\n",
    });
    project.write({
      "src/dropped.js": "",
      "src/gone.js": null,
      "src/new.js": 'import "../data/größe 55.json";\n',
    });
    const { classifier, repository } = await openSession(project);
    const gitCalls = [];
    const { tryRun } = repository.git;
    repository.git.tryRun = (args, input) =>
      gitCalls.push(args) && tryRun.call(repository.git, args, input);
    const kinds = Array.from({ length: COUNT }, (_, index) =>
      classifier.getKind(`data/größe ${index}.json`),
    );
    expect(kinds.flatMap((kind, index) => (kind === "source" ? index : []))).toEqual([
      0, 55, 57, 58, 59,
    ]);
    expect(gitCalls.filter(([command]) => command === "grep").length).toBeLessThan(10);
  },
);

scenario(
  "a name is found inside a longer word, regardless of the number of earlier queries",
  async (sandbox) => {
    const project = await bun.createProject(sandbox, {
      "test/user.test.js": 'load("all_user_" + kind);\n',
    });
    const { classifier } = await openSession(project);
    for (let index = 0; index < COUNT; index++)
      classifier.findReferenceCandidates(`data/other${index}.json`);
    expect(classifier.findReferenceCandidates("data/user.json").files).toEqual([
      "test/user.test.js",
    ]);
  },
);

scenario("a directory named like Yarn's does not hide an import", async (sandbox) => {
  const project = await bun.createProject(sandbox, {
    "src/a.js": 'import "./.yarn/plugins/shim.js";\n',
    "src/.yarn/plugins/shim.js": 'import "../../../examples/impl.js";\n',
    "examples/impl.js": "",
  });
  expect((await openSession(project)).classifier.getKind("examples/impl.js")).toBe("source");
});
