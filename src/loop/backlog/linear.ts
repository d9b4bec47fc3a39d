// A backlog of a Linear team's issues, accessed through the GraphQL API.

import { ApiClient, requireApiToken } from "../../ci/api-client.ts";
import type { Env } from "../../system/process.ts";
import { getNestedString, getNestedValue } from "../../system/schema.ts";
import type { RgrError } from "../../verdict/error.ts";
import { createLoopError } from "../errors.ts";
import { formatIssueComment } from "../results.ts";
import type { Backlog, Task } from "./backlog.ts";

const STATES_QUERY = `query($team: String!) { workflowStates(filter: { team: { key: { eq: $team } } }) { nodes { id type position } } }`;
const ISSUES_QUERY = `query($team: String!, $after: String) {
  issues(first: 100, after: $after, filter: { team: { key: { eq: $team } }, state: { type: { in: ["backlog", "unstarted"] } } }) {
    nodes { identifier title description priority } pageInfo { hasNextPage endCursor } } }`;
const ISSUE_QUERY = `query($id: String!) { issue(id: $id) { identifier title description priority state { type } } }`;
const SET_STATE_MUTATION = `mutation($id: String!, $state: String!) { issueUpdate(id: $id, input: { stateId: $state }) { success } }`;
const COMMENT_MUTATION = `mutation($id: String!, $body: String!) { commentCreate(input: { issueId: $id, body: $body }) { success } }`;
const CLOSED_STATE_TYPES = ["completed", "canceled"];
const NO_PRIORITY = 5;

/** Skips started issues, which belong to someone else, except for `interruptedId`. */
export function createLinearBacklog(
  teamKey: string,
  env: Env,
  interruptedId: string | undefined,
): Backlog {
  const api = new ApiClient(env.LINEAR_API_URL ?? "https://api.linear.app", {
    authorization: requireApiToken(env, "LINEAR_API_KEY"),
  });
  const createError = (cause: string): RgrError =>
    createLoopError("backlog-failed", { source: "Linear", cause });
  const sendQuery = async (query: string, variables: object): Promise<unknown> => {
    const reply = await api.requestJson("/graphql", { query, variables });
    const [error] = (getNestedValue(reply, "errors") as unknown[] | undefined) ?? [];
    const data = getNestedValue(reply, "data");
    if (error || !data)
      throw createError(getNestedString(error, "message") ?? "the response contains no data");
    return data;
  };
  const getNodes = (data: unknown, key: string): unknown[] =>
    (getNestedValue(data, key, "nodes") as unknown[] | undefined) ?? [];
  const fetchStateId = async (type: string): Promise<string> => {
    const getPosition = (state: unknown): number => Number(getNestedValue(state, "position"));
    const [first] = getNodes(await sendQuery(STATES_QUERY, { team: teamKey }), "workflowStates")
      .filter((state) => getNestedString(state, "type") === type)
      .sort((a, b) => getPosition(a) - getPosition(b));
    const id = getNestedString(first, "id");
    if (!id)
      throw createError(
        `team ${teamKey} does not exist, or has no workflow state of type "${type}"`,
      );
    return id;
  };
  const parseTask = (issue: unknown): Task => {
    const [id = "", title = "", details = ""] = ["identifier", "title", "description"].map((key) =>
      getNestedString(issue, key),
    );
    return {
      id,
      title,
      details,
      priority: Number(getNestedValue(issue, "priority")) || NO_PRIORITY,
      isStarted: id === interruptedId,
    };
  };
  return {
    async listTasks() {
      await fetchStateId("started");
      const interruptedIssue = interruptedId?.startsWith(`${teamKey}-`)
        ? getNestedValue(await sendQuery(ISSUE_QUERY, { id: interruptedId }), "issue")
        : undefined;
      const issues: unknown[] =
        interruptedIssue &&
        !CLOSED_STATE_TYPES.includes(getNestedString(interruptedIssue, "state", "type") ?? "")
          ? [interruptedIssue]
          : [];
      for (let after: string | undefined, hasNextPage = true; hasNextPage;) {
        const page = await sendQuery(ISSUES_QUERY, { team: teamKey, after });
        issues.push(
          ...getNodes(page, "issues").filter(
            (issue) => getNestedString(issue, "identifier") !== interruptedId,
          ),
        );
        const pageInfo = getNestedValue(page, "issues", "pageInfo");
        after = getNestedString(pageInfo, "endCursor");
        hasNextPage = getNestedValue(pageInfo, "hasNextPage") === true;
      }
      return issues
        .map(parseTask)
        .sort((a, b) => a.id.localeCompare(b.id, "en", { numeric: true }));
    },
    async setTaskState({ id }, state, comment) {
      if (state === "in progress" || state === "done")
        await sendQuery(SET_STATE_MUTATION, {
          id,
          state: await fetchStateId(state === "done" ? "completed" : "started"),
        });
      if (state !== "in progress")
        await sendQuery(COMMENT_MUTATION, { id, body: formatIssueComment(state, comment) });
    },
  };
}
