// Mounts a small tmpfs under the project or the temp directory, with a seeded number of free pages.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { describeMismatch, formatOutcome, generateStages } from "./stages.js";

const PAGE_SIZE = 4096;

export async function runDiskFullTrials(sandbox, { rounds, only, random, report }) {
  for await (const {
    name,
    args,
    project,
    projectParent,
    backupDirectory,
    firstOutcome,
    findProblems,
    reset,
  } of generateStages(sandbox, only)) {
    for (let round = 0; round < rounds; round++) {
      const [disk, maxFreePages] =
        round % 2 === 0 ? [projectParent, 8] : [sandbox.tempDirectory, 20];
      reset();
      execFileSync("mount", ["-t", "tmpfs", "-o", "size=32m", "tmpfs", disk]);
      try {
        if (disk === projectParent) fs.cpSync(backupDirectory, projectParent, { recursive: true });
        const freePages = Math.floor(random() * maxFreePages);
        fs.writeFileSync(
          `${disk}/filler`,
          Buffer.alloc((fs.statfsSync(disk).bavail - freePages) * PAGE_SIZE),
        );
        const result = await project.runJson(args);
        fs.rmSync(`${disk}/filler`);
        const messages = result.verdict.findings.map(({ message }) => message).join("; ");
        const mismatch = describeMismatch(
          "outcome",
          formatOutcome(result),
          firstOutcome,
          "2 system-error",
        );
        report(
          `${name}, ${freePages} pages left for the ${disk === projectParent ? "project" : "temp directory"}`,
          [
            mismatch && `${mismatch} (${messages})`,
            result.exit === 2 &&
              !/space/i.test(messages) &&
              `the error does not mention disk space: ${messages}`,
            describeMismatch("temp files", String(fs.readdirSync(sandbox.tempDirectory)), ""),
            ...(await findProblems()),
          ],
        );
      } finally {
        execFileSync("umount", ["--lazy", disk]);
      }
    }
  }
}
