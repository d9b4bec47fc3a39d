// Queries GitHub or GitLab for the user who added a label to the pipeline's pull request.

import type { Env } from "../system/process.ts";
import { getNestedString, getNestedValue } from "../system/schema.ts";
import { ApiClient, requireApiToken } from "./api-client.ts";

const GITLAB_MAINTAINER_LEVEL = 40;

interface PullRequest {
  head: string;
  /**
   * Returns the user who added `label`, or undefined if the pull request does not currently have
   * it.
   */
  findLabelAuthor(label: string): Promise<{ name: string; isMaintainer: boolean } | undefined>;
}

export function createGithubPullRequest(env: Env, event: unknown): PullRequest {
  return {
    head: getNestedString(event, "pull_request", "head", "sha") ?? "",
    async findLabelAuthor(label) {
      const client = new ApiClient(`${env.GITHUB_API_URL}/repos/${env.GITHUB_REPOSITORY}`, {
        authorization: `Bearer ${requireApiToken(env, "GITHUB_TOKEN")}`,
      });
      const events = await client.fetchAllPages(
        `/issues/${Number(getNestedValue(event, "pull_request", "number"))}/events`,
      );
      const lastEvent = events.findLast((item) => getNestedString(item, "label", "name") === label);
      const name = getNestedString(lastEvent, "actor", "login");
      if (name === undefined || getNestedString(lastEvent, "event") !== "labeled") return undefined;
      const role = getNestedString(
        await client.requestJson(`/collaborators/${encodeURIComponent(name)}/permission`),
        "role_name",
      );
      return { name, isMaintainer: role === "admin" || role === "maintain" };
    },
  };
}

export function createGitlabMergeRequest(env: Env): PullRequest {
  return {
    // In a merged results pipeline, CI_COMMIT_SHA is a merge commit created by GitLab.
    head: env.CI_MERGE_REQUEST_SOURCE_BRANCH_SHA || (env.CI_COMMIT_SHA ?? ""),
    async findLabelAuthor(label) {
      if (!env.CI_MERGE_REQUEST_LABELS?.split(",").includes(label)) return undefined;
      const client = new ApiClient(
        `${env.CI_API_V4_URL}/projects/${env.CI_MERGE_REQUEST_PROJECT_ID}`,
        {
          "private-token": requireApiToken(env, "RGR_GITLAB_TOKEN"),
        },
      );
      const events = await client.fetchAllPages(
        `/merge_requests/${env.CI_MERGE_REQUEST_IID}/resource_label_events`,
      );
      const labelEvents = events.filter((item) => getNestedString(item, "label", "name") === label);
      const lastEvent = labelEvents
        .sort((a, b) => Number(getNestedValue(a, "id")) - Number(getNestedValue(b, "id")))
        .at(-1);
      const name = getNestedString(lastEvent, "user", "username");
      if (name === undefined || getNestedString(lastEvent, "action") !== "add") return undefined;
      const accessLevel = getNestedValue(
        await client.requestJson(`/members/all/${Number(getNestedValue(lastEvent, "user", "id"))}`),
        "access_level",
      );
      return { name, isMaintainer: Number(accessLevel) >= GITLAB_MAINTAINER_LEVEL };
    },
  };
}
