// Reads a project's manifests to detect its kind and whether it declares a test runner.

import {
  OTHER_TEST_FRAMEWORK,
  SERVICE_FRAMEWORK,
  UI_FRAMEWORK,
} from "../../languages/libraries.ts";
import {
  classifyTestDirectory,
  isToolingPath,
  MANIFEST_NAMES,
} from "../../project/path-patterns.ts";
import { parseTestScript } from "../../project/runner-loads.ts";
import { RUNNERS } from "../../runners/registry.ts";
import type { Session } from "../../session/session.ts";
import { getBasename, getDirname } from "../../system/files.ts";
import type { TestLayer } from "../gaps/results.ts";
import type { ProjectKind } from "./results.ts";

export const LAYER_WEIGHTS: Record<ProjectKind, Record<TestLayer, number>> = {
  library: { unit: 3, integration: 2, e2e: 1 },
  service: { integration: 3, unit: 2, e2e: 1 },
  "user interface": { e2e: 3, integration: 2, unit: 1 },
};

const findManifests = ({ head }: Session): string[] =>
  head
    .listPaths()
    .filter(
      (path) =>
        MANIFEST_NAMES.includes(getBasename(path)) &&
        !isToolingPath(path) &&
        !classifyTestDirectory(path),
    );

export function hasDeclaredRunner(session: Session): boolean {
  const { head, policy } = session;
  const hasRunnerName = (path: string): boolean =>
    RUNNERS.some(
      ({ manifests, name, detect }) =>
        manifests.includes(getBasename(path)) &&
        detect(head, getDirname(path)) &&
        new RegExp(`\\b${name}\\b`, "i").test(`${getBasename(path)} ${head.readText(path)}`),
    );
  const isRunnerDeclared = (path: string): boolean =>
    hasRunnerName(path) ||
    parseTestScript(head, getDirname(path)).length > 0 ||
    OTHER_TEST_FRAMEWORK.test(head.readText(path) ?? "");
  return policy.commands.length > 0 || findManifests(session).some(isRunnerDeclared);
}

export function detectProjectKind(session: Session): ProjectKind {
  // The devDependencies and the description of a package do not determine its kind.
  const dependencyTexts = findManifests(session).map((path) => {
    const text = session.head.readText(path) ?? "";
    const runner = RUNNERS.find(({ manifests }) => manifests.includes(getBasename(path)));
    return runner?.toolchain?.extractRuntimeDependencies?.(text) ?? text;
  });
  return dependencyTexts.some((text) => UI_FRAMEWORK.test(text))
    ? "user interface"
    : dependencyTexts.some((text) => SERVICE_FRAMEWORK.test(text))
      ? "service"
      : "library";
}
