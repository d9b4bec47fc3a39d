// Parses compiler errors from the build log. No JVM build tool includes them in a report.
import { readLines } from "../../system/files.ts";
import type { RunnerJob } from "../contract.ts";
import type { StackFrame } from "../report.ts";
import { toProjectPath } from "../results.ts";

export interface JvmDiagnostic extends StackFrame {
  /** Includes the following lines, such as `symbol:` and `location:`. */
  message: string;
}

/** The formats of javac through Maven, plain javac, and kotlinc. */
const ERROR_FORMATS = [
  /^\[ERROR\] (.+?\.java):\[(\d+)(?:,\d+)?\] (?:error: )?(.*)/,
  /^(\S.*?\.java):(\d+): error: (.*)/,
  /^(?:e:|\[ERROR\]) (.+?\.kt):(?: \()?(\d+)(?::\d+|, \d+\):?) (.*)/,
];
const DETAIL = /^(?:\[ERROR\])?\s+((?:symbol|location)\s*:.*)/;

export function readJvmDiagnostics(job: RunnerJob): JvmDiagnostic[] {
  const diagnostics: JvmDiagnostic[] = [];
  let current: JvmDiagnostic | undefined;
  for (const text of readLines(job.log)) {
    const [, file, line, message = ""] =
      ERROR_FORMATS.map((format) => format.exec(text)).find(Boolean) ?? [];
    const detail = DETAIL.exec(text)?.[1];
    if (file || /^(\[INFO\]|FAILURE|\d+ errors?)/.test(text)) current = undefined;
    const path = file && toProjectPath(job, file.replace(/^\/(?=[A-Z]:)/, ""));
    // A test of a code generator may print such errors too, for files that are not in the project.
    if (path && job.project.has(path)) {
      current = { path, line: Number(line), message: message.trim() };
      diagnostics.push(current);
    } else if (current && detail) current.message += `\n${detail.trim().replace(/\s+/g, " ")}`;
  }
  // Maven and Gradle repeat the errors at the end of the build.
  return [...new Map(diagnostics.map((entry) => [JSON.stringify(entry), entry])).values()];
}
