// `RgrError`: a reason why rgr cannot judge (exit code 2).
import type { Finding, FindingContent } from "./finding.ts";
import { buildFinding } from "./finding.ts";

export class RgrError extends Error {
  readonly code: string;
  /** The error as a verdict reports it. */
  readonly finding: Finding;
  /** The values that the message was formatted from. */
  readonly details: object;

  constructor(code: string, content: FindingContent, details: object = {}) {
    super(content.message);
    this.code = code;
    this.finding = buildFinding(code, { ...content, cannotJudge: true });
    this.details = details;
  }
}

/** Returns a function that creates an `RgrError` from a code in `messages` and its details. */
export function defineErrors<Messages extends Record<string, (details: never) => FindingContent>>(
  messages: Messages,
): <Code extends keyof Messages & string>(
  code: Code,
  ...details: Parameters<Messages[Code]>
) => RgrError {
  return (code, ...[details]) =>
    new RgrError(code, (messages[code] as Messages[string])(details), details);
}
