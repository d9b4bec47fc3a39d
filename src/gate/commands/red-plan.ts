// Plans a Red before any test runs: its root tests, protected files and command.

import { findSuiteForTest, type Suite } from "../../project/suites.ts";
import { isFileSelected } from "../../runners/command.ts";
import type { RunnerInvocation } from "../../runners/contract.ts";
import { createRunnerError } from "../../runners/errors.ts";
import { createSessionError } from "../../session/errors.ts";
import { createSessionFinding } from "../../session/findings.ts";
import { getRedactor } from "../../session/private-data.ts";
import type { Session } from "../../session/session.ts";
import {
  createSuiteDetector,
  normalizeUserCommand,
  requireSuites,
  resolveSuites,
  resolveUserPath,
  selectInvocation,
} from "../../session/test-commands.ts";
import type { Cycle } from "../../store/receipts.ts";
import { isInDirectory, joinPath, lstat } from "../../system/files.ts";
import type { Finding } from "../../verdict/finding.ts";
import type { Verdict } from "../../verdict/verdict.ts";
import { createCycleFinding } from "../cycles/findings.ts";
import { isUntrackedEnvFile } from "../cycles/stored-files.ts";
import { getPreviousRedTree } from "../cycles/tree-records.ts";
import { createCommandFinding } from "./findings.ts";

export interface RedRequest {
  tests: string[];
  protect: string[];
  argv: string[] | undefined;
  goalId: string | undefined;
  strict: boolean;
  allowSourceChanges: boolean;
  allowNoTests: boolean;
}

export interface RedPlan {
  roots: string[];
  /**
   * Unchanged tests that use changed support files. They also run, and become roots if they fail.
   */
  dependents: string[];
  protect: string[];
  command: Cycle["command"];
  invocation: RunnerInvocation;

  /** Names each of `roots` that `invocation` does not select. */
  notes: Finding[];
}

/** Resolves `userPaths` to project files. A directory expands to the files under it. */
export function expandUserPaths(session: Session, userPaths: string[]): string[] {
  const { head, repository } = session;
  const files = userPaths.flatMap((name) => {
    const path = resolveUserPath(session, name);
    if (isUntrackedEnvFile(session, path))
      throw createSessionError("bad-path", { path, problem: "untracked-env" });
    const matchingFiles = head.has(path)
      ? [path]
      : head
          .listPaths()
          .filter((file) => isInDirectory(path, file) && !isUntrackedEnvFile(session, file));
    if (matchingFiles.length === 0)
      throw createSessionError("bad-path", {
        path,
        problem: lstat(`${repository.root}/${path}`) ? "ignored" : "absent",
      });
    return matchingFiles;
  });
  return [...new Set(files)];
}

function findChangedTests(
  session: Session,
  userInvocations: RunnerInvocation[],
): Pick<RedPlan, "roots" | "dependents"> {
  const { head, classifier } = session;
  const changed = classifier
    .findTestChanges(getPreviousRedTree(session), head)
    .filter((path) => head.has(path));
  const targetPaths = userInvocations.flatMap((invocation) =>
    invocation.targets.map((target) => joinPath(invocation.cwd, target)),
  );
  const roots = [...new Set([...changed, ...targetPaths])].filter((path) =>
    classifier.isRootTest(head, path),
  );
  const support = changed.filter((path) => !roots.includes(path) && classifier.isTest(path));
  return {
    roots,
    dependents: classifier
      .findDependentRootTests(head, support)
      .filter((path) => !roots.includes(path)),
  };
}

function detectSuite(session: Session, files: string[]): Suite {
  const { head, repository } = session;
  const detector = createSuiteDetector(session);
  const suite =
    files.length > 0
      ? files.map((file) => findSuiteForTest(detector, head, file)).find(Boolean)
      : resolveSuites(session, head, undefined)[0];
  if (!suite) throw createSessionError("no-runner", { directory: repository.cwd });
  return suite;
}

export function planRed(session: Session, request: RedRequest): RedPlan | Verdict {
  const { head, classifier } = session;
  const userCommand = request.argv && normalizeUserCommand(session, request.argv);
  const userSuites = userCommand ? requireSuites(session, userCommand) : [];
  const userInvocations = userSuites.map(({ invocation }) => invocation);
  const [requestedFiles, protect] = [
    expandUserPaths(session, request.tests),
    expandUserPaths(session, request.protect),
  ];
  const explicitPaths = request.tests.map((name) => resolveUserPath(session, name));
  const notRoots = requestedFiles.filter(
    (path) => explicitPaths.includes(path) && !classifier.isRootTest(head, path),
  );
  if (notRoots.length > 0)
    return {
      findings: notRoots.map((path) =>
        createCycleFinding("not-a-root-test", path, classifier.isTest(path)),
      ),
    };

  const { roots, dependents } =
    requestedFiles.length > 0
      ? {
          roots: requestedFiles.filter((path) => classifier.isRootTest(head, path)),
          dependents: [],
        }
      : findChangedTests(session, userInvocations);
  const candidateTests = [...roots, ...dependents];
  if (candidateTests.length === 0 && !request.allowNoTests)
    return { findings: [createCommandFinding("no-root-test")] };

  const suite = userSuites[0] ?? detectSuite(session, candidateTests);
  const invocation = selectInvocation(userInvocations, candidateTests) ?? suite.invocation;
  const { argv, cwd } = suite.command;
  const { redactName } = getRedactor(session);
  const secretArgument = argv.find((argument) => redactName(argument) !== argument);
  if (secretArgument)
    throw createRunnerError("refused-option", {
      option: redactName(secretArgument),
      effect: "contains the value of a secret variable, which the receipt would store",
    });
  const unselected = roots.filter((root) => !isFileSelected(invocation, root));
  const mustSelect = request.strict && requestedFiles.length > 0;
  if (
    unselected.length > 0 &&
    (mustSelect ||
      (!request.allowNoTests && !candidateTests.some((file) => isFileSelected(invocation, file))))
  ) {
    return { findings: unselected.map((root) => createCommandFinding("not-selected", root, argv)) };
  }
  return {
    notes: unselected.map((root) =>
      createSessionFinding("not-run", root, "frozen, but the command does not select it"),
    ),
    roots,
    dependents,
    protect,
    invocation,
    command: { argv, cwd, rootsOnly: !userCommand },
  };
}
