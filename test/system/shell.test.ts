import { expect, test } from "bun:test";
import { quoteShellArguments, splitShellCommands } from "../../src/system/shell.ts";

test.each([
  ["a b&&c || d; e | f", [["a", "b"], ["c"], ["d"], ["e"], ["f"]]],
  [`a 'b && c' "d \\"e\\"" f\\ g ''`, [["a", "b && c", 'd "e"', "f g", ""]]],
  [`a --name="b c"`, [["a", "--name=b c"]]],
  ["a > out.log 2>&1 b < in", [["a", "b"]]],
  ["a\nb", [["a"], ["b"]]],
  ["  ", []],
])("splits %j", (line, commands) => {
  expect(splitShellCommands(line)).toEqual(commands);
});

test("quoted arguments round-trip, also through a real shell", () => {
  const args = ["plain", "two words", "it's", "$HOME", "*", "", "a;b", "\\", "é"];
  expect(splitShellCommands(quoteShellArguments(args))).toEqual([args]);
  const { stdout } = Bun.spawnSync(["sh", "-c", `printf '%s\\n' ${quoteShellArguments(args)}`]);
  expect(stdout.toString()).toBe(`${args.join("\n")}\n`);
});
