// Extracts the pending file edits from the input of a host's editing tool.

import { isRecord } from "../system/schema.ts";
import { parsePatchEdits } from "./codex-patch.ts";
import type { ToolEdit } from "./edit.ts";

function applyReplacement(text: string | undefined, edit: unknown): string | undefined {
  const {
    old_string: oldText,
    new_string: newText,
    replace_all: shouldReplaceAll,
  } = isRecord(edit) ? edit : {};
  if (typeof oldText !== "string" || typeof newText !== "string") return undefined;
  return text
    ?.replaceAll("\r\n", "\n")
    [shouldReplaceAll ? "replaceAll" : "replace"](oldText, () => newText);
}

export function parseToolEdits(toolName: unknown, input: Record<string, unknown>): ToolEdit[] {
  if (toolName === "apply_patch") return parsePatchEdits(String(input.command));
  const { file_path: file = input.notebook_path, content, edits } = input;
  if (
    typeof file !== "string" ||
    !["Write", "Edit", "MultiEdit", "NotebookEdit"].includes(String(toolName))
  )
    return [];
  const apply: ToolEdit["apply"] = (before) =>
    typeof content === "string"
      ? content
      : (Array.isArray(edits) ? edits : [input]).reduce<string | undefined>(
          applyReplacement,
          before,
        );
  return [{ file, apply }];
}
