// Publishes a verdict for CI: as a Markdown file, and as GitHub annotations and job summary.
import fs from "node:fs";
import path from "node:path";
import { formatGithubAnnotations } from "../output/annotations.ts";
import { renderMarkdown } from "../output/markdown.ts";
import type { CommandVerdict } from "../output/results.ts";

/**
 * Returns the annotations to print on stderr. GitHub reads stderr too, and stdout is reserved for
 * `--json`.
 */
export function publishVerdict(
  verdict: CommandVerdict,
  commandName: string,
  file: string | undefined,
  advisory: boolean,
): string {
  const { GITHUB_ACTIONS, GITHUB_STEP_SUMMARY } = process.env;
  const markdownText = renderMarkdown(verdict, commandName, advisory);
  if (GITHUB_STEP_SUMMARY) fs.appendFileSync(GITHUB_STEP_SUMMARY, markdownText);
  if (file !== undefined) {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    // The branch controls the checkout and could have committed a symlink at `file`.
    if (
      fs.lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink() &&
      !file.startsWith("/dev/")
    )
      fs.unlinkSync(file);
    fs.writeFileSync(file, markdownText);
  }
  return GITHUB_ACTIONS === "true" ? formatGithubAnnotations(verdict, advisory) : "";
}
