// Runs `rgr hook` with the input that an agent host sends.
import { expect } from "bun:test";

/** Returns the parsed output for the event, or undefined if there is no output. */
export async function runHook(project, eventName, overrides = {}) {
  const input = JSON.stringify({
    session_id: "s",
    cwd: project.root,
    hook_event_name: eventName,
    ...overrides,
  });
  const { exit, stdout, stderr } = await project.runText("hook", {
    input,
    cwd: project.sandboxRoot,
  });
  expect({ exit, stderr }).toEqual({ exit: 0, stderr: "" });
  return stdout ? JSON.parse(stdout) : undefined;
}

/** Returns the reason why the tool call is denied, or "" if it is not. */
export async function getDenialReason(project, tool_name, tool_input, overrides = {}) {
  const output = await runHook(project, "PreToolUse", { tool_name, tool_input, ...overrides });
  if (!output) return "";
  // Codex ignores a denial that has any other key.
  expect(output).toEqual({
    hookSpecificOutput: {
      hookEventName: "PreToolUse",
      permissionDecision: "deny",
      permissionDecisionReason: expect.any(String),
    },
  });
  return output.hookSpecificOutput.permissionDecisionReason;
}

export const getWriteDenial = (project, file, content = "// new\n") =>
  getDenialReason(project, "Write", { file_path: project.path(file), content });
export const getEditDenial = (project, file, old_string, new_string) =>
  getDenialReason(project, "Edit", { file_path: project.path(file), old_string, new_string });
export const getPatchDenial = (project, lines, overrides = {}) =>
  getDenialReason(
    project,
    "apply_patch",
    { command: ["*** Begin Patch", ...lines, "*** End Patch", ""].join("\n") },
    overrides,
  );
