// A backlog of GitHub issues, accessed through the user's `gh` CLI.

import { captureOutputAsync, type Env, isSuccessExit } from "../../system/process.ts";
import {
  createArraySchema,
  createLooseObjectSchema,
  nonNegativeIntegerSchema,
  parseJsonWithSchema,
  stringSchema,
} from "../../system/schema.ts";
import type { RgrError } from "../../verdict/error.ts";
import { createLoopError } from "../errors.ts";
import { formatIssueComment } from "../results.ts";
import { type Backlog, parsePriority } from "./backlog.ts";

const LABELS = { "in progress": "rgr:in-progress", BLOCKED: "rgr:blocked", DECIDE: "rgr:decide" };
const MAX_ISSUES = "1000";

const issuesSchema = createArraySchema(
  createLooseObjectSchema({
    number: nonNegativeIntegerSchema,
    title: stringSchema,
    body: stringSchema,
    labels: createArraySchema(createLooseObjectSchema({ name: stringSchema })),
  }),
);

/** If `label` is set, lists only the issues with that label. */
export function createGithubBacklog(label: string | undefined, root: string, env: Env): Backlog {
  const createError = (cause: string): RgrError =>
    createLoopError("backlog-failed", { source: "gh", cause });
  const runGh = async (...args: string[]): Promise<string> => {
    const { exitStatus, stdout, stderr } = await captureOutputAsync(["gh", ...args], {
      cwd: root,
      env,
      timeoutSeconds: 120,
    });
    if (!isSuccessExit(exitStatus))
      throw createError(
        exitStatus.kind === "not-started" ? "gh is not installed" : stderr.trim().slice(0, 300),
      );
    return String(stdout);
  };
  return {
    async listTasks() {
      const query = [
        "--state=open",
        `--limit=${MAX_ISSUES}`,
        "--json=number,title,body,labels",
        ...(label ? [`--label=${label}`] : []),
      ];
      const openIssues = parseJsonWithSchema(
        await runGh("issue", "list", ...query),
        issuesSchema,
        createError,
      ).sort((a, b) => a.number - b.number);
      return openIssues.flatMap(({ number, title, body, labels }) => {
        const labelNames = labels.map(({ name }) => name);
        if (labelNames.includes(LABELS.BLOCKED) || labelNames.includes(LABELS.DECIDE)) return [];
        return {
          id: String(number),
          title,
          details: body,
          priority: parsePriority(labelNames.join(" ")),
          isStarted: labelNames.includes(LABELS["in progress"]),
        };
      });
    },
    async setTaskState({ id }, state, comment) {
      if (state !== "done") await runGh("label", "create", LABELS[state], "--force");
      const addLabelArgs = state === "done" ? [] : [`--add-label=${LABELS[state]}`];
      await runGh(
        "issue",
        "edit",
        id,
        ...addLabelArgs,
        ...(state === "in progress" ? [] : [`--remove-label=${LABELS["in progress"]}`]),
      );
      if (state === "done")
        await runGh("issue", "close", id, `--comment=${formatIssueComment(state, comment)}`);
      else if (state !== "in progress")
        await runGh("issue", "comment", id, `--body=${formatIssueComment(state, comment)}`);
    },
  };
}
