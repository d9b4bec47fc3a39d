// Fast path classification for the hook, which cannot afford to load the runners' patterns. A test
// checks it against project/path-patterns.ts.
import { SINGLE_SIDE_CODE_PATTERN } from "../languages/other-languages.ts";

const POSSIBLE_TEST_SIDE_PATTERN =
  /test|spec|e2e|mock|fixture|golden|help|support|setup|matcher|conf|custom|preset|workspace|(^|\/)\./i;

export const isDefinitelySourcePath = (path: string): boolean =>
  SINGLE_SIDE_CODE_PATTERN.test(path) && !POSSIBLE_TEST_SIDE_PATTERN.test(path);
