// Splits files that are on both sides. Only the runner's part of a manifest, or a source file's
// inline test module, is on the test side.
import { getRegionAdder, getTestRegionFinder, transformOutsideStrings } from "../languages/read.ts";
import { isTestCommand } from "../runners/command.ts";
import { createManifestSplitter } from "../runners/manifest-splitter.ts";
import { RUNNER_FILES } from "../runners/registry.ts";
import { createRegionSplitter, type FileSplitter } from "../syntax/file-splitter.ts";
import { getBasename } from "../system/files.ts";

const SHARED_MANIFESTS = new Set(
  RUNNER_FILES.flatMap((runner) => Object.keys(runner.testSide.manifestKeys)),
);

export const isSharedManifest = (path: string): boolean => SHARED_MANIFESTS.has(getBasename(path));

function splitManifest(name: string): FileSplitter {
  const runners = RUNNER_FILES.filter(({ testSide }) => name in testSide.manifestKeys);
  const keys = runners.flatMap(({ testSide }) => testSide.manifestKeys[name] ?? []);
  return (
    runners[0]?.toolchain?.splitManifest?.(keys, isTestCommand) ?? createManifestSplitter(keys)
  );
}

export function createFileSplitter(path: string): FileSplitter | undefined {
  if (isSharedManifest(path)) return splitManifest(getBasename(path));
  const findRegions = getTestRegionFinder(path);
  return (
    findRegions &&
    createRegionSplitter(findRegions, getRegionAdder(path), (text, transform) =>
      transformOutsideStrings(path, text, transform),
    )
  );
}
