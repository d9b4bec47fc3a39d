// The text format of the IntentLock commands.
import { quoteShellArguments } from "../system/shell.ts";
import {
  createLine,
  formatCount,
  formatSection,
  formatSteps,
  formatSuccess,
  type OutputLine,
} from "../verdict/lines.ts";
import type {
  IntentCommandResult,
  IntentResult,
  LockRowUsage,
  LockStatement,
  LockView,
  RequirementResult,
} from "./results.ts";

const formatStatement = ({ id, text }: LockStatement): string => `${id}  ${text}`;
const formatParagraph = (title: string, text: string): OutputLine[] =>
  text
    ? [
        createLine(""),
        createLine(title, "bold"),
        ...text.split("\n").map((part) => createLine(`  ${part}`)),
      ]
    : [];

function formatRowUsage({ id, path, ops, forbidden, used, broken }: LockRowUsage): string {
  const permission = ops.length > 0 ? `may ${ops.join(", ").toLowerCase()}` : "must not change";
  const usage = [
    used > 0 && `used by ${formatCount(used, "change")}`,
    broken > 0 && `VIOLATED by ${formatCount(broken, "change")}`,
  ]
    .filter(Boolean)
    .join(", ");
  return [
    `${id}  ${permission} ${path}`,
    forbidden && `forbidden: ${forbidden}`,
    usage && `(${usage})`,
  ]
    .filter(Boolean)
    .join("   ");
}

export function formatIntentResult({
  sha256,
  changes,
  rows,
  proofs: proofResults,
  requirements,
}: IntentResult): OutputLine[] {
  const formatProof = (id: string): string =>
    `${id} by ${proofResults.find((proof) => proof.id === id)?.judgedBy}`;
  const formatRequirement = ({ id, status, text, proofs }: RequirementResult): string =>
    [
      `${id}  ${status.padEnd(10)}`,
      text,
      proofs.length > 0 && `(${proofs.map(formatProof).join(", ")})`,
    ]
      .filter(Boolean)
      .join("  ")
      .trimEnd();
  return [
    createLine(""),
    createLine(
      `IntentLock ${sha256.slice(0, 12)}: ${formatCount(changes, "changed path")} audited`,
      "bold",
    ),
    ...rows
      .filter(({ used, broken }) => used + broken > 0)
      .map((row) => createLine(`  - ${formatRowUsage(row)}`)),
    ...formatSection(
      "Required changes and invariants",
      requirements.map(formatRequirement),
      Infinity,
    ),
  ];
}

function formatLockView(lock: LockView): OutputLine[] {
  const formatFullSection = (title: string, items: string[]): OutputLine[] =>
    formatSection(title, items, Infinity);
  const signed =
    lock.signers.length > 0 ? `signed by key ${lock.signers.join(", ")}` : "not signed";
  return [
    createLine(`IntentLock ${lock.sha256}`, "bold"),
    createLine(
      `From commit ${lock.lockedBase.slice(0, 12)}; ${signed}${lock.changes === undefined ? "" : `; ${formatCount(lock.changes, "path")} changed so far`}`,
    ),
    ...formatParagraph("The request", lock.request),
    ...formatFullSection("Required changes and invariants", lock.requirements.map(formatStatement)),
    ...formatFullSection("Does not count", lock.doesNotCount.map(formatStatement)),
    ...formatFullSection("Authorized changes", lock.rows.map(formatRowUsage)),
    ...formatFullSection(
      "Proofs",
      lock.proofs.map(
        ({ id, proves, command }) => `${id}  proves ${proves.join(", ")}:  ${command}`,
      ),
    ),
    ...formatFullSection("Stop and ask", lock.stopAndAsk.map(formatStatement)),
    ...formatParagraph("The most harmful reading that would comply", lock.mostHarmfulReading),
  ];
}

const formatVerifyCommand = (file: string, ...trustArgs: string[]): string =>
  `rgr verify --ci --replay ${quoteShellArguments(["--intent-lock", file, ...trustArgs])}`;

export const INTENT_FORMATTERS: {
  [Name in IntentCommandResult["command"]]: (
    result: IntentCommandResult & { command: Name },
  ) => OutputLine[];
} = {
  "intent draft": ({ file }) => [
    formatSuccess(`Drafted ${file}`),
    ...formatSteps([
      {
        when: "Fill in or delete each <placeholder>, then",
        command: `rgr intent compile ${quoteShellArguments([file])}`,
      },
    ]),
  ],
  "intent compile": ({ file, sha256, lockedBase, ids }) => [
    formatSuccess(`Compiled ${file}, from commit ${lockedBase.slice(0, 12)}`),
    createLine(`  Entries: ${ids.join(", ")}`),
    createLine(`  SHA-256: ${sha256}`),
    ...formatSteps([
      { when: "In CI", command: formatVerifyCommand(file, "--expect-intent-sha256", sha256) },
      {
        when: "For local scope warnings",
        command: `rgr lock-intent ${quoteShellArguments(["--intent-lock", file, "--expect-sha256", sha256])}`,
      },
    ]),
  ],
  "intent keygen": ({ privateKey, publicKey, fingerprint }) => [
    formatSuccess(`Generated key ${fingerprint}`),
    createLine(`  Private key (for the approver):  ${privateKey}`),
    createLine(`  Public key (for CI):             ${publicKey}`),
  ],
  "intent sign": ({ file, fingerprint }) => [
    formatSuccess(`Signed ${file} with key ${fingerprint}`),
    ...formatSteps([
      { when: "In CI", command: `${formatVerifyCommand(file, "--intent-key")} <public key>` },
    ]),
  ],
  "intent show": ({ lock }) => formatLockView(lock),
  "lock-intent": ({ file, sha256 }) => [
    formatSuccess(`Lock ${sha256.slice(0, 12)} verified; copy saved to ${file}`),
    createLine(
      "  status, red and green now warn about out-of-scope paths. CI still needs the original.",
    ),
  ],
};
