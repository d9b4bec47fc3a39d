// The finding for a lowered quality check.
import { buildFinding, createStep, type Finding } from "../../../verdict/finding.ts";
import { formatWaiveFileCommand } from "../../suggested-commands.ts";

export const createQualityFinding = (
  message: string,
  { path, line }: { path: string; line: number },
  detail: string,
): Finding =>
  buildFinding("quality-lowered", {
    message,
    path,
    line,
    detail: detail.slice(0, 300),
    waivable: { file: path },
    steps: [
      createStep("Restore the check, and fix what it reports"),
      createStep("If the change is intentional", formatWaiveFileCommand(path)),
    ],
  });
