// Custom runners: any command that writes JUnit XML. One runs only if the policy lists its exact
// argv.
import type { RunnerFiles } from "../contract.ts";
import { maven } from "../maven/index.ts";

/** The file name conventions of such tools, which apply with or without a policy. */
export const CUSTOM_RUNNER_FILES: RunnerFiles = {
  manifests: ["build.gradle", "build.gradle.kts", "composer.json", "Gemfile"],
  language: /\.(java|kt|groovy|scala|php|rb|cs|fs|swift|dart|exs)$/,
  toolchain: { cacheDirectory: /^\.gradle$/ },
  testSide: {
    testName: new RegExp(
      [
        maven.testSide.testName.source,
        String.raw`(^|\/)src\/\w+Test\/(java|kotlin)\/.*(Tests?|Spec)\.(java|kt)$`,
        String.raw`(^|\/)([tT]ests?|[\w.]+Tests?)\/.*Tests?\.(php|cs|fs|swift)$`,
        String.raw`_(spec|test)\.(rb|dart|exs)$`,
      ].join("|"),
    ),
    // rgr cannot parse imports in these languages, so the conventional helper files count as
    // config.
    config:
      /(^|\/)(gradlew(\.bat)?|gradle\/wrapper\/.+|phpunit(\.dist)?\.xml(\.dist)?|tests\/((bootstrap|Pest|TestCase)|(Support|Helpers?)\/.+)\.php|\.rspec(-local)?|(spec|test)\/(\w+_helper|support\/.+)\.rb)$/,
    loadKeys: ["bootstrap"],
    manifestKeys: {},
    lockfiles: ["gradle.lockfile", "composer.lock", "Gemfile.lock"],
  },
};
