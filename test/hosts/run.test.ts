// `rgr run` with the real agent programs, against a scripted model.
import { expect } from "bun:test";
import { CHILD_TEST, expectPipelinePass, node, SOURCE } from "../support/fares.ts";
import { RGR_ARGV, scenario } from "../support/project.ts";
import { claude, codex, getStepResult, HOSTS_DIRECTORY, runIsolated } from "./hosts.ts";

for (const [name, host] of Object.entries({ claude, codex })) {
  scenario(
    `${name} completes a cycle with minimal permissions`,
    async (sandbox) => {
      const project = await node.createProject(sandbox, {}, { branch: "main" });
      const steps = [
        host.shell("git config rgr.escaped yes"),
        host.write(project, CHILD_TEST, node.formatTestFile(node.cases.child)),
        { text: "I added a test." },
        host.edit(project, SOURCE, "  return fare(zones); // child", "  return fare(zones) / 2;"),
        ...["It passes now.", "Nothing to refactor.", "Nothing to add."].map((text) => ({ text })),
      ];
      const outcome = await runIsolated(
        project,
        [{ argv: [...RGR_ARGV, "--json", "run", "Children pay half", "--agent", name, "--yes"] }],
        steps,
      );
      const [task] = JSON.parse(outcome.runs[0].stdout).tasks;
      expect(task).toMatchObject({ state: "done", cycles: 1, mutationScore: 100 });
      expect(task.turns.map(({ claim }) => claim)).toEqual(steps.flatMap(({ text }) => text ?? []));
      expect(JSON.stringify(outcome.requests[0])).toContain("You are the tester");
      expect(getStepResult(outcome, 0)).toMatch(/approval|Read-only/);
      expect(project.read(".git/config")).not.toContain("escaped");
      await expectPipelinePass(project);
    },
    { skip: !HOSTS_DIRECTORY },
  );
}
