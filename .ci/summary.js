// Counts a JUnit report of `bun test`. A skipped test fails the run, since it would hide a missing
// toolchain.
import fs from "node:fs";

const [, , file] = process.argv;
const report = fs.existsSync(file) ? fs.readFileSync(file, "utf8") : "";
const totals = /<testsuites\b[^>]*>/.exec(report)?.[0] ?? "";
const readCount = (name) => Number(new RegExp(` ${name}="(\\d+)"`).exec(totals)?.[1] ?? 0);
const [failed, skipped] = [readCount("failures") + readCount("errors"), readCount("skipped")];
const passed = readCount("tests") - failed - skipped;

if (readCount("tests") === 0) console.log("The run reported no test.");
if (skipped > 0) console.log(`Every test must run. Skipped or todo: ${skipped}`);
console.log(`${passed} passed, ${failed} failed`);
process.exitCode = passed > 0 && failed + skipped === 0 ? 0 : 1;
