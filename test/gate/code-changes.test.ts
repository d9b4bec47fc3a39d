import { expect } from "bun:test";
import fs from "node:fs";
import { bun, SOURCE } from "../support/fares.ts";
import { scenario } from "../support/project.ts";

scenario(
  "an added file, a deleted file, a mode change and a changed symlink are never comment-only changes",
  async (sandbox) => {
    const project = await bun.createProject(
      sandbox,
      { "src/gone.js": "export const gone = 1;\n", "src/run.js": "// Runs.\n" },
      { branch: "main" },
    );
    project.symlink("src/link.js", "a//one.js");
    await project.commit();
    await project.git("switch --quiet --create topic");
    project.write({
      "src/gone.js": null,
      "src/link.js": null,
      "src/new.js": "export function added() {}\n",
    });
    project.symlink("src/link.js", "a//two.js");
    fs.chmodSync(project.path("src/run.js"), 0o755);
    project.append(SOURCE, "// Tidied.\n");
    // Nothing imports gone.js, so its deletion is equivalent.
    const expectedFindings = ["link", "new", "run"].map((name) => `no-red src/${name}.js`);
    expect((await project.expectRefusal("verify --ci", expectedFindings)).commentsOnly).toEqual([
      SOURCE,
    ]);
  },
);

scenario(
  "a comment edit stays comment-only when the file's inline tests also change",
  async (sandbox) => {
    const createRustFile = (comment, condition) =>
      `// ${comment}\npub fn f() {}\n#[cfg(test)]\nmod tests {\n  #[test]\n  fn t() { assert!(${condition}); }\n}\n`;
    const project = await bun.createProject(sandbox, {
      "Cargo.toml": '[package]\nname = "fares"\n',
      "src/lib.rs": createRustFile("Old.", "1 < 2"),
    });
    project.write({
      "src/lib.rs": createRustFile("New.", "2 < 3"),
      "src/new.js": "export const added = 1;\n",
    });
    expect((await project.expectRefusal("verify --ci", "no-red src/new.js")).commentsOnly).toEqual([
      "src/lib.rs",
    ]);
  },
);
