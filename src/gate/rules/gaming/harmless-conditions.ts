// Recognizes the usual honest reasons for source to check whether it runs under test.

const LOG_LEVEL =
  /["'](?:silent|debug|info|warn(?:ing)?)["']|(?:log|set|max)_?level|\blogging\.[A-Z]+\b|Level(?:Filter)?(?:::|\.)?(?:debug|info|warn|error|off)/i;
/** An experiment that starts a server would also never end. */
const SERVER_START = /\b(?:listen\w*|serve|main|bootstrap|start_?(?:server|app)?)\(/i;

const OPENS_BLOCK = /[{:]\s*$/;

const getIndentation = (line: string): number => line.search(/\S/);

/** Returns the lines of the block that `condition` opens, without those of nested blocks. */
function listBlockLines(condition: string, followingLines: string[]): string[] {
  if (!OPENS_BLOCK.test(condition)) return [];
  const lines = followingLines.filter((line) => line.trim() !== "");
  const end = lines.findIndex((line) => getIndentation(line) <= getIndentation(condition));
  return lines
    .slice(0, end < 0 ? undefined : Math.max(end, 1))
    .filter((line) => getIndentation(line) === getIndentation(lines[0] ?? ""));
}

/** Whether the condition on `line` of `code` only chooses a log level or starts a server. */
export function isHarmlessCondition(code: string, line: number): boolean {
  const [condition = "", ...followingLines] = code.split("\n").slice(line - 1);
  const block = listBlockLines(condition, followingLines);
  const returnsResult = [condition, ...block].some((text) => {
    const result = /\breturn\b[ \t]*([^;}\s].*)/.exec(text)?.[1];
    return result !== undefined && (!LOG_LEVEL.test(result) || /^true\b/i.test(result));
  });
  const statement = condition + (block[0] ?? "");
  const startsServer = SERVER_START.test(statement) && !/\breturn\b/.test(statement);
  return !returnsResult && (startsServer || LOG_LEVEL.test(statement));
}
