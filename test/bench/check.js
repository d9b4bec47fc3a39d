// Benchmarks `rgr check` on the last commit of any repository, against the test runs that it
// requires. `--changed` runs the changed tests, and `--suite` all tests.
// npm run bench:check -- --repo DIR --changed COMMAND --suite COMMAND [--runs 3]
import { spawnSync } from "node:child_process";
import { parseArgs } from "node:util";
import { env, runCommand } from "../sample/terminal.js";
import { computeMedian, measureMilliseconds, prepareCliEntry } from "./shared.js";

const stringOption = { type: "string" };
const { values } = parseArgs({
  options: {
    repo: stringOption,
    changed: stringOption,
    suite: stringOption,
    runs: { ...stringOption, default: "3" },
  },
});
const { repo, changed, suite } = values;
if (!repo || !changed || !suite) throw new Error("--repo, --changed and --suite are required");
const runGit = (...args) => runCommand(repo, ["git", ...args]);
if (runGit("status", "--porcelain", "--untracked-files=no"))
  throw new Error(
    `${repo} has uncommitted changes. Commit them first: the baseline runs overwrite source files`,
  );

const runCheck = () =>
  spawnSync("bun", [prepareCliEntry("bun"), "check", "--base", "HEAD~1", "--json"], {
    cwd: repo,
    env,
    encoding: "utf8",
  });
const runShell = (line) =>
  spawnSync(line, { cwd: repo, env: { ...env, CI: "true" }, shell: true, stdio: "ignore" });
const { proofs, changedSource } = JSON.parse(runCheck().stdout);
if (!proofs?.proving.length)
  throw new Error("No test proves the last commit, so there is nothing to compare");

/** Times the changed tests without and with the change, and the suite once. */
function measureBaseline() {
  runGit("restore", "--source=HEAD~1", "--", ...changedSource);
  const withoutChangeMs = measureMilliseconds(() => runShell(changed));
  runGit("restore", "--", ...changedSource);
  return {
    changed: withoutChangeMs + measureMilliseconds(() => runShell(changed)),
    suite: measureMilliseconds(() => runShell(suite)),
  };
}

measureBaseline();
const rounds = Array.from({ length: Number(values.runs) }, () => ({
  check: measureMilliseconds(runCheck),
  ...measureBaseline(),
}));
const [checkSeconds, changedSeconds, suiteSeconds] = ["check", "changed", "suite"].map(
  (name) => computeMedian(rounds.map((round) => round[name])) / 1000,
);
const formatRatio = (suiteRunCount) =>
  (checkSeconds / (changedSeconds + suiteRunCount * suiteSeconds)).toFixed(2);
console.log(
  `check ${checkSeconds.toFixed(2)} s; changed tests twice ${changedSeconds.toFixed(2)} s; suite ${suiteSeconds.toFixed(2)} s`,
);
console.log(`${formatRatio(1)}x with the suite once; ${formatRatio(2)}x with it on the base too`);
