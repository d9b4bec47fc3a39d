// A mock agent program. Its plan has a list of `{ before, files, sh, say, exit }` for each purpose;
// `before` and `sh` are shell commands around the write of `files`. It records every prompt.
import { execSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

const [planFile] = process.argv.slice(2);
const plan = JSON.parse(fs.readFileSync(planFile, "utf8"));
const { RGR_ROLE: role, RGR_PURPOSE: purpose } = process.env;
const { before, files = {}, sh, say = "", exit = 0 } = plan[purpose]?.shift() ?? {};
fs.writeFileSync(planFile, JSON.stringify(plan));
fs.appendFileSync(
  `${planFile}.prompts`,
  `${JSON.stringify({ role, purpose, prompt: fs.readFileSync(0, "utf8") })}\n`,
);

if (before) execSync(before);
for (const [file, content] of Object.entries(files)) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  if (content === null) fs.rmSync(file, { recursive: true });
  else fs.writeFileSync(file, content);
}
if (sh) execSync(sh, { stdio: "inherit" });
console.log(say);
process.exitCode = exit;
