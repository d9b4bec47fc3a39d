// Finds the integration tests that `mvn verify` runs through the Failsafe plugin.
import { getDirname, isInDirectory } from "../../system/files.ts";
import { createGlobListMatcher } from "../../system/glob.ts";
import type { ProjectFiles } from "../contract.ts";
import { readPoms } from "./pom.ts";

/** Failsafe's default includes, without the names that Surefire's defaults match too. */
export const INTEGRATION_TEST_NAME =
  /(?:(?:^|\/)IT\w*(?<!Tests?|TestCase)|(?<![A-Z])IT|ITCase)\.\w+$/;

const PLUGIN = /<plugin>(?:(?!<\/plugin>)[\s\S])*?maven-failsafe-plugin[\s\S]*?<\/plugin>/g;
const TEST_SOURCE =
  /(?:^|\/)src\/(?:test|it|integration-test)\/(?:java|kotlin|groovy|scala)\/(.*)\.\w+$/;

export const runsIntegrationTests = (options: string[]): boolean =>
  options.some((option) => /^(verify|post-integration-test)$/.test(option)) &&
  !options.some((option) => /^-DskipITs(=true)?$/.test(option));

function matchesFailsafeIncludes(poms: string, file: string): boolean {
  const settings = poms.match(PLUGIN)?.join("") ?? "";
  const className = TEST_SOURCE.exec(file)?.[1];
  if (className === undefined) return false;
  const listGlobs = (element: string): string[] =>
    [...settings.matchAll(new RegExp(`<${element}>([^<]+)<`, "g"))]
      .flatMap(([, value = ""]) => value.split(","))
      .map((value) => value.trim().replace(/\.(java|class|kt|groovy|\*)$/, ""))
      .map((value) => `**/${value.replace(/^\*\*\//, "").replaceAll(".", "/")}`);
  const includes = listGlobs("include");
  const isIncluded =
    includes.length > 0
      ? createGlobListMatcher(includes)(className)
      : INTEGRATION_TEST_NAME.test(file);
  return isIncluded && !createGlobListMatcher(listGlobs("exclude"))(className);
}

/** Whether `file` is Failsafe's in a build that enables the plugin, if only by a profile. */
export const isIntegrationTest = (project: ProjectFiles, file: string): boolean =>
  matchesFailsafeIncludes(readPoms(project, getDirname(file)), file);

/** Whether a plain `mvn verify` runs `testFile`, or any test of `directory`, through Failsafe. */
export function needsFailsafe(
  project: ProjectFiles,
  directory: string,
  testFile?: string,
): boolean {
  const files = testFile
    ? [testFile]
    : project
        .listPaths()
        .filter((file) => isInDirectory(directory, file) && TEST_SOURCE.test(file));
  const pomsByModule = new Map<string, string | undefined>();
  return files.some((file) => {
    const poms = pomsByModule.getOrInsertComputed(file.replace(TEST_SOURCE, ""), () => {
      const text = readPoms(project, getDirname(file));
      const activeText = text.replace(/<(profiles|pluginManagement)>[\s\S]*?<\/\1>/g, "");
      return activeText.includes("maven-failsafe-plugin") ? text : undefined;
    });
    return poms !== undefined && matchesFailsafeIncludes(poms, file);
  });
}
