// The errors (exit code 2) that loop/ can throw, by their stable codes.
import { defineErrors } from "../verdict/error.ts";
import { createStep } from "../verdict/finding.ts";

export const createLoopError = defineErrors({
  "backlog-failed": ({ source, cause }: { source: "gh" | "Linear"; cause: string }) => ({
    message: `cannot access the backlog through ${source}: ${cause}`,
    steps: [
      createStep(
        source === "gh"
          ? "Check that gh is installed and logged in"
          : "Check LINEAR_API_KEY and the team's key",
      ),
    ],
  }),
  "killed-run": ({ pid, since = "" }: { pid?: number; since?: string }) => ({
    message: `an earlier run was killed, and ${pid ? `its agent is still running as process ${pid}` : "the branch has commits that the gate has not validated"}`,
    steps: [
      pid
        ? createStep("Terminate it, then run the same command again", `kill -- -${pid}`)
        : createStep(
            "If they are yours, run the same command again. If they are the agent's, reset them first",
            `git reset ${since.slice(0, 12)}`,
          ),
    ],
  }),
  "unclean-start": ({ paths, wasKilled }: { paths: string[]; wasKilled: boolean }) => ({
    message: wasKilled
      ? "an earlier run was killed during a turn; these uncommitted changes may be the agent's or yours"
      : "the working tree has uncommitted changes, which a run could not distinguish from an agent's",
    path: paths[0],
    detail:
      paths.length > 1
        ? `also ${paths.slice(1, 10).join(", ")}${paths.length > 10 ? ", …" : ""}`
        : undefined,
    steps: [
      createStep(
        `${wasKilled ? "Stash them" : "Commit or stash them"}, then run the same command again`,
        "git stash --include-untracked",
      ),
    ],
  }),
});
