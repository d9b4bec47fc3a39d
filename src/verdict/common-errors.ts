// The errors (exit code 2) that any directory can throw, by their stable codes.
import { defineErrors, RgrError } from "./error.ts";

export const createCommonError = defineErrors({
  usage: ({ problem, command }: { problem: string; command?: string }) => ({
    message: problem,
    steps: [{ when: "For usage", command: `rgr ${command ? `${command} ` : ""}--help` }],
  }),
  "system-error": ({ cause }: { cause: string }) =>
    /^(ENOSPC|EDQUOT)\b/.test(cause)
      ? {
          message: `a disk is full: ${cause}`,
          steps: [
            {
              when: "Free disk space for the project and the temporary directory (TMPDIR). Then check what was recorded",
              command: "rgr status",
            },
          ],
        }
      : {
          message: `system error: ${cause}`,
          steps: [
            { when: "Check the free disk space and the file permissions, then rerun the command" },
          ],
        },
  bug: ({ cause }: { cause: string }) => ({
    message: `internal error in rgr: ${cause}`,
    steps: [
      {
        when: "Please report it. For the stack trace, rerun the command with",
        command: "RGR_DEBUG=1",
      },
    ],
  }),
});

/** Returns an `RgrError` unchanged, and wraps any other `error` as "system-error" or "bug". */
export function toRgrError(error: unknown): RgrError {
  if (error instanceof RgrError) return error;
  const cause = error instanceof Error ? error.message : String(error);
  return createCommonError(error instanceof Error && "syscall" in error ? "system-error" : "bug", {
    cause,
  });
}

export const createUsageError = (problem: string, command?: string): RgrError =>
  createCommonError("usage", { problem, command });
