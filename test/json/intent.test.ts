// The JSON output of the IntentLock commands, and the lock's own format.
import { bun } from "../support/fares.ts";
import { defineSchemaTest } from "./schema.ts";

const BOUNDARY = `# Boundary
Base: main

## Request
> Children pay half

## Required changes
- D-001: A child pays half

## Invariants
- I-001: Adults pay as before
- I-002: Nights cost the same

## Does not count
- N-001: A special case for one zone

## Stop and ask
- S-001: A new dependency is needed

## Authorized changes
| ID | Path | Ops | Serves | Forbidden |
|---|---|---|---|---|
| AC-001 | src/** | ADD, MODIFY, DELETE | D-001 | new exports |
| AC-002 | test/** | ADD | D-001 | |
| AC-003 | package.json | NONE | | |

## Proofs
| ID | Proves | Command |
|---|---|---|
| P-001 | D-001, I-002 | \`bun test test/child.test.js\` |
| P-002 | I-001 | \`test ! -e extra.txt\` |

## Most harmful reading
Halve every fare.
`;

defineSchemaTest("intent", async (sandbox, recorder) => {
  const project = await bun.createProject(
    sandbox,
    {},
    { env: { XDG_CONFIG_HOME: `${sandbox.sandboxRoot}/config` } },
  );
  const lockFile = "../lock.json";
  await recorder.recordCommand("intent draft", project, "intent draft request");
  await recorder.recordCommand("intent compile with placeholders", project, "intent compile");
  project.write({ ".rgr/BOUNDARY.md": BOUNDARY });
  const { sha256 } = await recorder.recordCommand(
    "intent compile",
    project,
    `intent compile --out ${lockFile}`,
  );
  const { publicKey } = await recorder.recordCommand("intent keygen", project, "intent keygen");
  await recorder.recordCommand("intent sign", project, `intent sign ${lockFile}`);
  await project.expectPass("intent keygen --out ../second-key");
  await project.expectPass(`intent sign --key ../second-key ${lockFile}`);
  recorder.recordFile("IntentLock with two signatures", project, lockFile);
  await recorder.recordCommand(
    "lock-intent",
    project,
    `lock-intent --intent-lock ${lockFile} --expect-sha256 ${sha256}`,
  );
  recorder.recordFile("local copy of the IntentLock", project, ".rgr/intent-lock.json");
  await (await bun.runChildCycle(project)).commit();
  const lockOptions = `--intent-lock ${lockFile} --intent-key ${publicKey}`;
  await recorder.recordCommand(
    "verify with a lock",
    project,
    `verify --ci --replay ${lockOptions}`,
  );
  project.write({ "extra.txt": "text\n" });
  await project.commit();
  await recorder.recordCommand("check with changes out of scope", project, `check ${lockOptions}`);
  project.append("package.json", "\n");
  await recorder.recordCommand("status with changes out of scope", project, "status");
  await recorder.recordCommand("intent show", project, "intent show");
  await project.commit();
  await recorder.recordCommand("check with a denied path", project, `check ${lockOptions}`);
  await recorder.recordCommand(
    "wrong hash",
    project,
    `check --intent-lock ${lockFile} --expect-intent-sha256 ${"0".repeat(64)}`,
  );
});
