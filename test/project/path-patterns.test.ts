import { expect, test } from "bun:test";
import { RUNNER_CONFIG_PATTERN, TEST_FILE_PATTERN } from "../../src/project/path-patterns.ts";
import { RUNNER_FILES } from "../../src/runners/registry.ts";

const DIRECTORIES =
  `src/ x tests/ spec/support/ __mocks__/ .mvn/ .cargo/ gradle/wrapper/ App.Tests/ src/test/java/ src/slowTest/kotlin/
  src/test/resources/`.split(/\s+/);
const NAMES =
  `a.ts a.test.ts a_spec.js a_test.go test_a.py tests.py conftest.py pytest.ini ATest.java ASpec.kt ATest.php ATests.cs
  a_spec.rb spec_helper.rb bootstrap.php phpunit.xml .rspec gradlew mvnw junit-platform.properties config.toml bunfig.toml .env.test
  node.config.json vite.config.ts vitest.e2e.config.mts jest.config.js .babelrc .mocharc.yml`.split(
    /\s+/,
  );
const directories = ["", ...DIRECTORIES];
const paths = directories.flatMap((outer) =>
  directories.flatMap((inner) =>
    NAMES.flatMap((name) => [outer + inner + name, `${outer}${inner}${name}.bak`]),
  ),
);

test.each([
  ["testName", TEST_FILE_PATTERN],
  ["config", RUNNER_CONFIG_PATTERN],
])(
  "the combined pattern for %s matches exactly the paths that some runner's pattern matches",
  (key, combinedPattern) => {
    const expected = paths.filter((path) =>
      RUNNER_FILES.some(({ testSide }) => testSide[key].test(path)),
    );
    expect(expected.length).toBeGreaterThan(100);
    expect(paths.filter((path) => combinedPattern.test(path))).toEqual(expected);
  },
);
