// Mocks of the GitHub and GitLab job environments and label APIs. `events` are `[user, added,
// label]`, oldest first.
import { startMockServer } from "../support/mock-server.ts";

const USERS = ["maintainer", "author"];

function getPage(items, url) {
  const number = Number(new URL(url, "http://x").searchParams.get("page"));
  return items.slice((number - 1) * 100, number * 100);
}

export async function startMockGithub(project, head, events) {
  const { url } = await startMockServer(({ url: path, headers }) => {
    if (headers.authorization !== "Bearer token") return { status: 401 };
    const apiEvents = events.map(([login, added, name]) => ({
      event: added ? "labeled" : "unlabeled",
      actor: { login },
      label: { name },
    }));
    if (path.startsWith("/repos/team/fares/issues/7/events?")) return getPage(apiEvents, path);
    const user = /^\/repos\/team\/fares\/collaborators\/(\w+)\/permission$/.exec(path)?.[1];
    return USERS.includes(user)
      ? { permission: "write", role_name: user === "maintainer" ? "maintain" : "write" }
      : undefined;
  });
  const event = project.path(`${project.sandboxRoot}/event.json`);
  project.write({ [event]: { pull_request: { number: 7, head: { sha: head } } } });
  const repositoryEnv = {
    GITHUB_REPOSITORY: "team/fares",
    GITHUB_BASE_REF: "main",
    GITHUB_TOKEN: "token",
  };
  return {
    GITHUB_ACTIONS: "true",
    GITHUB_API_URL: url,
    GITHUB_EVENT_PATH: event,
    ...repositoryEnv,
  };
}

export async function startMockGitlab(_, head, events) {
  const { url } = await startMockServer(({ url: path, headers }) => {
    if (headers["private-token"] !== "token") return { status: 401 };
    const apiEvents = events.map(([username, added, name], id) => {
      return {
        id,
        action: added ? "add" : "remove",
        user: { username, id: USERS.indexOf(username) },
        label: { name },
      };
    });
    if (path.startsWith("/projects/3/merge_requests/7/resource_label_events?"))
      return getPage(apiEvents, path);
    const id = /^\/projects\/3\/members\/all\/(\d)$/.exec(path)?.[1];
    return id && { access_level: id === "0" ? 40 : 30 };
  });
  const request = {
    CI_MERGE_REQUEST_PROJECT_ID: "3",
    CI_MERGE_REQUEST_IID: "7",
    CI_MERGE_REQUEST_SOURCE_BRANCH_SHA: head,
  };
  const CI_MERGE_REQUEST_LABELS = events.map(([, , name]) => name).join(",");
  return { CI_API_V4_URL: url, CI_MERGE_REQUEST_LABELS, RGR_GITLAB_TOKEN: "token", ...request };
}
