import { expect } from "bun:test";
import { scenario } from "../support/project.ts";
import { startMockGithub, startMockGitlab } from "./mock-hosts.ts";

const HEAD = "a".repeat(40);
const LABEL = `rgr-ok-${HEAD}`;

for (const [name, mockHost, token] of [
  ["GitHub", startMockGithub, "GITHUB_TOKEN"],
  ["GitLab", startMockGitlab, "RGR_GITLAB_TOKEN"],
]) {
  scenario(
    `${name}: only a maintainer's label for this exact commit accepts waivers`,
    async (sandbox) => {
      const directory = sandbox.createDirectory();
      const createRunOptions = async (events, extraEnv = {}) => ({
        env: { ...(await mockHost(directory, HEAD, events)), ...extraEnv },
      });
      const accepted = ["maintainer", true, LABEL];
      const others = Array.from({ length: 150 }, () => ["author", true, "bug"]);
      const verdict = await directory.expectPass(
        "approved",
        await createRunOptions([...others, accepted, ...others]),
      );
      expect(verdict).toMatchObject({ command: "approved", label: LABEL, by: "maintainer" });
      for (const events of [
        [],
        [["author", true, LABEL]],
        [["stranger", true, LABEL]],
        [["maintainer", true, `rgr-ok-${"b".repeat(40)}`]],
        [accepted, ["maintainer", false, LABEL]],
        [accepted, ["maintainer", false, LABEL], ["author", true, LABEL]],
      ])
        expect(
          (
            await directory.expectRefusal(
              "approved",
              "not-approved",
              await createRunOptions(events),
            )
          ).findings[0].next,
        ).toBe(LABEL);
      await directory.expectCannotJudge(
        "approved",
        "no-token",
        await createRunOptions([accepted], { [token]: "" }),
      );
      const { findings } = await directory.expectCannotJudge(
        "approved",
        "api-failed",
        await createRunOptions([accepted], { [token]: "secret" }),
      );
      expect(JSON.stringify(findings)).not.toContain("secret");
    },
  );
}

scenario("accepts in a merge queue, but not on a push or outside CI", async (sandbox) => {
  const directory = sandbox.createDirectory();
  directory.write({
    "queue.json": { merge_group: { base_sha: HEAD } },
    "push.json": { before: HEAD },
  });
  expect(
    (await directory.expectPass("approved", { env: { GITHUB_EVENT_PATH: "queue.json" } })).command,
  ).toBe("approved");
  await directory.expectCannotJudge("approved", "no-pull-request", {
    env: { GITHUB_EVENT_PATH: "push.json" },
  });
  await directory.expectCannotJudge("approved", "no-pull-request");
});
