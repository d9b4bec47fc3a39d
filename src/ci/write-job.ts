// `rgr init --ci`: writes the project's CI job, pinned to this version of rgr.
import fs from "node:fs";
import path from "node:path";
import { openRepository } from "../git/repository.ts";
import { detectCiSetup } from "../runners/ci-setup.ts";
import { normalizeLineEndings } from "../system/file-version.ts";
import { decodeUtf8, lstat } from "../system/files.ts";
import { createFile } from "../system/user-files.ts";
import type { Verdict } from "../verdict/verdict.ts";
import { createCiError } from "./errors.ts";
import { formatGithubWorkflow, formatGitlabJob, GITLAB_INCLUDE } from "./job-templates.ts";
import { getOwnOrigin } from "./origin.ts";
import type { CiJobResult } from "./results.ts";

const GITLAB_JOB_PATH = ".gitlab/rgr.yml";
const GITLAB_CONFIG_PATH = ".gitlab-ci.yml";

export async function writeCiJob(
  directory: string,
  host: CiJobResult["host"],
): Promise<Verdict<CiJobResult>> {
  const { root } = await openRepository(directory);
  const readProjectFile = (file: string): string | undefined =>
    lstat(path.join(root, file)) &&
    decodeUtf8(normalizeLineEndings(fs.readFileSync(path.join(root, file))));
  const gitlabConfig = host === "gitlab" ? readProjectFile(GITLAB_CONFIG_PATH) : "";
  // A pipeline with custom stages may have no "test" stage, but ".post" always exists.
  const stage = /^stages:/m.test(gitlabConfig ?? "") ? ".post" : "test";
  const [origin, setup] = [getOwnOrigin(), detectCiSetup(readProjectFile)];
  const [jobPath, text] =
    host === "github"
      ? [".github/workflows/rgr.yml", formatGithubWorkflow(origin, setup)]
      : [GITLAB_JOB_PATH, formatGitlabJob(origin, setup, stage)];
  if ((readProjectFile(jobPath) ?? text) !== text)
    throw createCiError("job-exists", { path: jobPath });
  const files = new Map([
    [jobPath, text],
    ...(gitlabConfig === undefined ? [[GITLAB_CONFIG_PATH, GITLAB_INCLUDE] as const] : []),
  ]);
  for (const [file, content] of files)
    if (readProjectFile(file) === undefined) createFile(path.join(root, file), content);
  const include =
    host === "gitlab" && gitlabConfig?.includes(GITLAB_JOB_PATH) === false
      ? GITLAB_JOB_PATH
      : undefined;
  return {
    findings: [],
    result: {
      command: "init --ci",
      host,
      files: [...files.keys()],
      pinned: origin.ref,
      repository: origin.url,
      include,
      installs: setup.lines.length > 0,
    },
  };
}
