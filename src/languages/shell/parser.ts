// Parses the control flow of a shell command line, as used in package scripts.

import { splitShellCommands } from "../../system/shell.ts";

export type ShellNode =
  | { kind: "command"; argv: string[] }
  | { kind: "list" | "pipe"; parts: ShellNode[] }
  | { kind: "&&" | "||"; left: ShellNode; right: ShellNode }
  | { kind: "not" | "subshell" | "background"; body: ShellNode }
  | { kind: "if"; condition: ShellNode; thenBranch: ShellNode; elseBranch: ShellNode };

const TOKEN =
  /#.*|&&|\|\||[;|&()\n]|(?:\$\((?:[^()]|\([^()]*\))*\)|`[^`]*`|'[^']*'|"(?:\\[\s\S]|[^"\\])*"|\\[\s\S]|[<>]&|[^\s;|&()])+/g;
const OPERATOR = /^[;|&()\n]/;
const CLOSER = /^(?:[)}]|then|elif|else|fi|do|done)$/;
/** Limits the parser's recursion. Real scripts are shorter. */
const MAX_TOKENS = 2000;

export function parseShell(line: string): ShellNode {
  const tokens = (line.match(TOKEN) ?? []).filter((token) => !token.startsWith("#"));
  const isTruncated = tokens.splice(MAX_TOKENS).length > 0;
  // A function can shadow any program.
  const definesFunction = tokens.some((token, index) => token === "(" && tokens[index + 1] === ")");
  const consumeToken = (token: string): boolean =>
    tokens[0] === token && tokens.shift() !== undefined;

  function parseList(): ShellNode {
    const parts: ShellNode[] = [];
    while (tokens.length > 0 && !CLOSER.test(tokens[0] ?? "")) {
      if (consumeToken(";") || consumeToken("\n")) continue;
      const body = parseAndOr();
      parts.push(consumeToken("&") ? { kind: "background", body } : body);
    }
    return { kind: "list", parts };
  }

  /** Parses a list and consumes its closing token. */
  function parseBlock(): ShellNode {
    const body = parseList();
    tokens.shift();
    return body;
  }

  function parseAndOr(): ShellNode {
    let left = parsePipeline();
    for (let kind = tokens[0]; kind === "&&" || kind === "||"; kind = tokens[0]) {
      tokens.shift();
      consumeToken("\n");
      left = { kind, left, right: parsePipeline() };
    }
    return left;
  }

  function parsePipeline(): ShellNode {
    if (consumeToken("!")) return { kind: "not", body: parsePipeline() };
    const parts = [parseCommand()];
    while (consumeToken("|")) parts.push(parseCommand());
    return parts.length > 1 ? { kind: "pipe", parts } : (parts[0] as ShellNode);
  }

  function parseIf(): ShellNode {
    const [condition, thenBranch] = [parseBlock(), parseList()];
    if (consumeToken("elif")) return { kind: "if", condition, thenBranch, elseBranch: parseIf() };
    consumeToken("else");
    return { kind: "if", condition, thenBranch, elseBranch: parseBlock() };
  }

  function parseCommand(): ShellNode {
    if (consumeToken("(")) return { kind: "subshell", body: parseBlock() };
    if (consumeToken("{")) return parseBlock();
    if (consumeToken("if")) return parseIf();
    // A loop is modelled as one iteration.
    if (consumeToken("for") || consumeToken("while") || consumeToken("until"))
      return { kind: "list", parts: [parseBlock(), parseBlock()] };
    const end = tokens.findIndex((token) => OPERATOR.test(token));
    const commandText = tokens.splice(0, end < 0 ? tokens.length : end).join(" ");
    return {
      kind: "command",
      argv: splitShellCommands(commandText.replace(/\$\([^()]*\)|`[^`]*`/g, "_"))[0] ?? [],
    };
  }

  const body = parseList();
  const isFullyParsed = tokens.length === 0 && !isTruncated && !definesFunction;
  // Unsupported syntax, such as `case`, may mask any failure.
  return isFullyParsed
    ? body
    : { kind: "||", left: { kind: "subshell", body }, right: { kind: "list", parts: [] } };
}
