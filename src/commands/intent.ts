// Defines the commands that create and inspect an IntentLock.
import path from "node:path";
import { isMissingHistoryError } from "../git/errors.ts";
import type { Repository } from "../git/repository.ts";
import { BOUNDARY_PATH, INTENT_LOCK_COPY_PATH } from "../store/layout.ts";
import { type Command, defineCommand } from "./definition.ts";
import { parseTrustOptions } from "./intent-lock.ts";

export const LOCK_OPTIONS = {
  "intent-lock": {
    value: "FILE",
    help: "Also check the diff against this IntentLock, which must be outside the repository",
    humanOnly: true,
  },
  "expect-intent-sha256": {
    value: "HASH",
    help: "Trust the lock only if it has this hash",
    humanOnly: true,
  },
  "intent-key": {
    value: "FILE",
    repeatable: true,
    help: "Trust the lock only if one of these public keys signed it",
    humanOnly: true,
  },
} as const;

const loadAuthoringModule = () => import("../intent/authoring.ts");
const resolveOptionalPath = (directory: string, file: string | undefined): string | undefined =>
  file === undefined ? undefined : path.resolve(directory, file);

const loadRepository = async (directory: string): Promise<Repository> =>
  (await import("../git/repository.ts")).openRepository(directory);

/** Returns undefined outside a repository, because a lock's approver may have no checkout. */
async function findRepository(directory: string): Promise<Repository | undefined> {
  return loadRepository(directory).catch((error: unknown) => {
    if (isMissingHistoryError(error)) return undefined;
    throw error;
  });
}

export const INTENT_COMMANDS: readonly Command[] = [
  defineCommand({
    name: "intent draft",
    summary: "Write a boundary template for a request",
    options: {
      out: {
        value: "FILE",
        help: "The output file (default: .rgr/BOUNDARY.md, which git ignores)",
        humanOnly: true,
      },
      base: {
        value: "REF",
        help: "The commit that the work starts from (default: the merge base with the trusted branch)",
      },
    },
    operands: "[REQUEST...]",
    async run({ cwd, operands, options }) {
      const request = {
        request: operands.join(" "),
        out: resolveOptionalPath(cwd, options.out),
        base: options.base,
      };
      return (await loadAuthoringModule()).draftBoundary(await loadRepository(cwd), request);
    },
  }),
  defineCommand({
    name: "intent compile",
    humanOnly: true,
    summary: "Compile a boundary into an IntentLock and print its hash",
    options: {
      out: {
        value: "FILE",
        help: "The output file (default: next to the boundary if that is outside the repository, else in your config directory)",
      },
      base: {
        value: "REF",
        help: "The commit that the work starts from (default: the boundary's Base line)",
      },
    },
    operands: "[BOUNDARY]",
    async run({ cwd, operands, options }) {
      const repository = await loadRepository(cwd);
      const file =
        resolveOptionalPath(cwd, operands[0]) ?? path.join(repository.root, BOUNDARY_PATH);
      return (await import("../intent/compile.ts")).compileBoundary(repository, {
        file,
        out: resolveOptionalPath(cwd, options.out),
        base: options.base,
      });
    },
  }),
  defineCommand({
    name: "intent keygen",
    humanOnly: true,
    summary: "Generate a key pair for signing locks",
    options: {
      out: {
        value: "FILE",
        help: "The private key (default: in your config directory). The public key is written next to it",
      },
    },
    run: async ({ cwd, options }) =>
      (await loadAuthoringModule()).generateKeyFiles(
        (await findRepository(cwd))?.root,
        resolveOptionalPath(cwd, options.out),
      ),
  }),
  defineCommand({
    name: "intent sign",
    humanOnly: true,
    summary: "Sign a lock without changing its hash",
    options: {
      key: { value: "FILE", help: "The private key (default: the key from intent keygen)" },
    },
    operands: "LOCK",
    run: async ({ cwd, operands, options }) =>
      (await loadAuthoringModule()).signLock(
        path.resolve(cwd, operands[0] ?? ""),
        resolveOptionalPath(cwd, options.key),
      ),
  }),
  defineCommand({
    name: "intent show",
    readOnly: true,
    summary: "Show a lock, and which rows the current changes use or violate",
    options: { base: { value: "REF", help: "The trusted branch, whose changes are excluded" } },
    operands: "[LOCK]",
    async run({ cwd, operands, options }) {
      const repository = await findRepository(cwd);
      const file =
        resolveOptionalPath(cwd, operands[0]) ??
        path.resolve(repository?.root ?? cwd, INTENT_LOCK_COPY_PATH);
      return (await import("../intent/show.ts")).showLock(repository, file, options.base);
    },
  }),
  defineCommand({
    name: "lock-intent",
    humanOnly: true,
    summary:
      "Verify a lock and save a copy, so that status, red and green warn about out-of-scope changes",
    options: {
      "intent-lock": { value: "FILE", required: true, help: "The IntentLock file" },
      "expect-sha256": { value: "HASH", help: "The lock's expected hash" },
      "intent-key": LOCK_OPTIONS["intent-key"],
    },
    async run({ cwd, options }) {
      const lockOptions = {
        file: options["intent-lock"],
        sha256: options["expect-sha256"],
        keys: options["intent-key"],
      };
      const trust = parseTrustOptions(cwd, "lock-intent", "expect-sha256", lockOptions);
      return (await loadAuthoringModule()).saveLockCopy(await loadRepository(cwd), trust);
    },
  }),
];
