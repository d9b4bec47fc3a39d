// Extends the sample project with `refund`, a function that does not exist at Red.
import { bun, CHILD_TEST, runCycle, SOURCE } from "./fares.ts";

export const REVISE_ARGS = "revise-test --reason tidy --replay";
export const REFUND_SOURCE = "export const refund = (paid) => Math.max(paid - 1, 0);\n";
export const formatFaresImport = (names) => `import ${names} from "../src/fares.js";`;
export const addRefund = (project) => project.append(SOURCE, REFUND_SOURCE);

/** Without `refund`, the first file fails to load. The second loads, and its test fails. */
export const NAMED_IMPORT_TEST = bun.formatTestFile(
  bun.formatTest("keeps a fee", "refund(10)", 9),
  formatFaresImport("{ refund }"),
);
export const NAMESPACE_IMPORT_TEST = bun.formatTestFile(
  bun.formatTest("keeps a fee", "fares.refund(10)", 9),
  formatFaresImport("* as fares"),
);

export const runRefundCycle = async (sandbox, tests, base = {}) =>
  runCycle(await bun.createProject(sandbox, base), { [CHILD_TEST]: tests }, addRefund);

export function replaceInFiles(project, files, from, to) {
  for (const file of files) project.write({ [file]: project.read(file).replaceAll(from, to) });
}
