// The real agent programs, each with an empty HOME, a cleared environment, a dummy key and no
// network but loopback.
import { expect } from "bun:test";
import fs from "node:fs";
import path from "node:path";

export const HOSTS_DIRECTORY = process.env.RGR_TEST_HOSTS;
export const getHostExecutable = (name) => path.join(HOSTS_DIRECTORY, "node_modules/.bin", name);

const PORT = 8765;
const CODEX_CONFIG = `model = "gpt-5.5"
model_provider = "mock"
[model_providers.mock]
name = "mock"
base_url = "http://127.0.0.1:${PORT}/v1"
env_key = "MOCK_KEY"
wire_api = "responses"
# Otherwise each exit blocks for 10 s on an analytics upload, which cannot succeed offline.
[analytics]
enabled = false
`;

export const getAgentHome = (project) => path.join(project.sandboxRoot, "agent-home");

/**
 * Runs `commands` (each `{ argv, input }`) in `project` while the mock model replays `steps`.
 * Returns `{ runs, requests }`.
 */
export async function runIsolated(
  project,
  commands,
  steps = [],
  { exits = commands.map(() => 0) } = {},
) {
  const home = getAgentHome(project);
  if (!fs.existsSync(home)) project.write({ [`${home}/.codex/config.toml`]: CODEX_CONFIG });
  const { PATH, TMPDIR, GIT_CONFIG_GLOBAL } = project.env;
  const env = {
    ...{
      PATH: `${getHostExecutable("")}:${PATH}`,
      HOME: home,
      TMPDIR,
      GIT_CONFIG_GLOBAL,
      MOCK_KEY: "dummy",
    },
    ...{
      ANTHROPIC_BASE_URL: `http://127.0.0.1:${PORT}`,
      ANTHROPIC_API_KEY: "dummy",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    },
  };
  const planPath = path.join(project.sandboxRoot, "plan.json");
  project.write({ [planPath]: { port: PORT, steps, commands, env } });
  const unshare = ["unshare", process.getuid() === 0 ? "--net" : "-rn"];
  const { stdout, stderr } = await project.run([
    ...unshare,
    "node",
    path.join(import.meta.dirname, "inside.js"),
    planPath,
  ]);
  expect(stdout, stderr).not.toBe("");
  const outcome = JSON.parse(stdout);
  expect(
    outcome.runs.map(({ exit }) => exit),
    JSON.stringify(outcome.runs),
  ).toEqual(exits);
  return outcome;
}

/** Returns the messages that the host sent to the model in response to step `index`. */
export function getStepResult({ requests }, index) {
  const [before, after] = [index, index + 1].map(
    (requestIndex) => requests[requestIndex].messages ?? requests[requestIndex].input,
  );
  return JSON.stringify(after.slice(before.length));
}

export const claude = {
  write: (project, file, content) => ({
    tool: "Write",
    input: { file_path: project.path(file), content },
  }),
  edit: (project, file, from, to) => ({
    tool: "Edit",
    input: { file_path: project.path(file), old_string: from, new_string: to },
  }),
  shell: (command) => ({ tool: "Bash", input: { command } }),
};

const createPatchStep = (body) => ({
  tool: "apply_patch",
  input: `*** Begin Patch\n${body}\n*** End Patch\n`,
});

export const codex = {
  write: (_, file, content) =>
    createPatchStep(`*** Add File: ${file}\n${content.trimEnd().replace(/^/gm, "+")}`),
  edit: (_, file, from, to) => createPatchStep(`*** Update File: ${file}\n@@\n-${from}\n+${to}`),
  shell: (cmd) => ({ tool: "exec_command", input: { cmd, login: false, yield_time_ms: 30_000 } }),
};
