// Tests how a prompt is passed to agent programs, each mocked by a script that reads it as
// documented.
import { expect } from "bun:test";
import fs from "node:fs";
import { createProjectOnMain } from "../loop/support.ts";
import { scenario } from "../support/project.ts";

const MOCK_PROGRAMS = {
  copilot: ["copilot", 'if [ "$1" = -p ]; then echo "$2"; else cat; fi'],
  cursor: [
    "agent",
    `echo "$2"; file=$(echo "$2" | sed -n 's/^Read the file \\(.*\\), and .*/\\1/p'); [ -z "$file" ] || cat "$file"`,
  ],
};

for (const [agent, [program, readPromptScript]] of Object.entries(MOCK_PROGRAMS)) {
  scenario(
    `${agent} receives the complete prompt, even if it does not fit in an argument`,
    async (sandbox) => {
      const project = await createProjectOnMain(sandbox);
      project.write({
        [`../bin/${program}`]: `#!/bin/sh\n{ ${readPromptScript}; } >../seen\necho "BLOCKED: seen"\n`,
      });
      fs.chmodSync(project.path(`../bin/${program}`), 0o755);
      const env = { PATH: `${project.path("../bin")}:${project.env.PATH}` };
      for (const prompt of ["Short", "é".repeat(70_000), "a\0b"]) {
        project.write({ "../settings.json": { prompt }, "../seen": "" });
        await project.expectRefusal(
          `run Half --yes --agent ${agent} --bypass-permissions --config ../settings.json`,
          "task-open",
          {
            env,
          },
        );
        expect(
          project.read("../seen").includes(`From the user\n\n${prompt}\n`),
          prompt.slice(0, 5),
        ).toBe(true);
      }
    },
  );
}
