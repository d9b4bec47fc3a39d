// The directories of the older Node.js versions on which a judged project's tests may run, oldest
// first. rgr itself runs only on Node 26 or Bun. .ci/toolchains installs them.
import path from "node:path";

export const OLDER_NODE_DIRECTORIES = process.env.RGR_TEST_NODES?.split(path.delimiter) ?? [];
export const [OLDEST_NODE_DIRECTORY] = OLDER_NODE_DIRECTORIES;
