// The commands that findings suggest as next steps.

import { quoteShellArguments } from "../system/shell.ts";

export const formatReviseCommand = (flags = ""): string =>
  `rgr revise-test --reason "<why>"${flags}`;

export const formatWaiveFileCommand = (file: string): string =>
  `rgr waive --file ${quoteShellArguments([file])} --reason "<why>"`;

export const formatWaiveTestCommand = (file: string): string =>
  `rgr waive --test ${quoteShellArguments([file])} --reason "<why>"`;
