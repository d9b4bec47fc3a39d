// Runs eight commands concurrently, in one checkout and across two worktrees.
import fs from "node:fs";
import { bun, CHILD_TEST, fixChild, listReceipts } from "../../support/fares.ts";
import { describeMismatch, formatOutcome } from "./stages.js";

const COMMAND_BATCHES = [
  ["red", "red", "red", "init", "status", "status", "intent draft Half", "prune"],
  ["green", "green", "restore", "status", "check", "mutate", "gaps brief", "prune"],
  [
    "refactor",
    "verify --replay",
    "verify --replay",
    "check",
    "mutate",
    "mutate",
    "gaps brief",
    "gaps brief",
  ],
];

export async function runConcurrencyTrials(sandbox, { rounds, random, report }) {
  for (let round = 0; round < rounds; round++) {
    const projects = [await bun.createProject(sandbox, {}, { name: `checkout-${round}` })];
    if (round % 2 === 1) {
      await projects[0].git(`worktree add --quiet -b other ../other-${round}`);
      projects.push(sandbox.createDirectory({ name: `other-${round}` }));
    }
    for (const [batchIndex, commands] of COMMAND_BATCHES.entries()) {
      for (const project of projects) {
        if (batchIndex === 0) project.write({ [CHILD_TEST]: bun.formatTestFile(bun.cases.child) });
        if (batchIndex === 1) fixChild(project);
      }
      const running = commands.map(async (args, index) => {
        await Bun.sleep(random() * 200);
        return formatOutcome(await projects[index % projects.length].runJson(args));
      });
      for (const [index, outcome] of (await Promise.all(running)).entries())
        report(`${commands[index]}, in ${projects.length}`, [
          describeMismatch("outcome", outcome, "0", "1 cycle-open", "1 no-open-cycle"),
        ]);
    }
    for (const project of projects) {
      report(`after round ${round}`, [
        describeMismatch("receipts", listReceipts(project).length, 1),
        describeMismatch("verify", formatOutcome(await project.runJson("verify --replay")), "0"),
        describeMismatch("temp files", String(fs.readdirSync(sandbox.tempDirectory)), ""),
      ]);
    }
  }
}
