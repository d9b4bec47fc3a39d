// The docs must show the commands, options and codes that exist, and no others.
import { expect, test } from "bun:test";
import fs from "node:fs";
import path from "node:path";
import { parseArguments } from "../src/cli/arguments.ts";
import { AGENT_INSTRUCTIONS } from "../src/commands/agent-instructions.ts";
import { formatUsage, getOptionRows } from "../src/commands/help.ts";
import { COMMANDS } from "../src/commands/table.ts";
import { splitShellCommands } from "../src/system/shell.ts";

const root = path.join(import.meta.dir, "..");
const pages = [
  "README.md",
  "AGENTS.md",
  ...fs.readdirSync(path.join(root, "skills")).map((name) => `skills/${name}/SKILL.md`),
  ...fs.readdirSync(path.join(root, "docs")).map((name) => `docs/${name}`),
];
const readFile = (file) => fs.readFileSync(path.join(root, file), "utf8");
const reference = readFile("docs/reference.md");

/**
 * Returns the keys of every `defineFindings` and `defineErrors` table in src/, and the codes that
 * rules pass to `buildFinding`. It reads the formatted source text, so neither needs registration
 * here.
 */
function collectFindingCodes() {
  const source = fs.globSync("src/**/*.ts", { cwd: root }).map(readFile).join("");
  const codes = [...source.matchAll(/define(?:Findings|Errors)\(\{\n(.*?)^\}\)/gms)]
    .flatMap(([, table]) => [...table.matchAll(/^ {2}"?([a-z][a-z\d-]*)"?[:(,]/gm)])
    .concat([...source.matchAll(/buildFinding\(\s*"([a-z\d-]+)"/g)])
    .map(([, code]) => code);
  return [...new Set(codes)];
}

test.each(COMMANDS.map((command) => [command.name, command]))(
  "the reference matches the command table for rgr %s",
  (_, command) => {
    expect(reference).toContain(formatUsage(command));
    for (const [name, description] of getOptionRows(command.options))
      expect(reference.replaceAll("\\|", "|")).toContain(`| \`${name}\` | ${description} |`);
  },
);

test("the reference lists exactly the finding and error codes", () => {
  const firstCells = reference.split("## Finding codes")[1].match(/^\| `.*? \|/gm);
  expect(firstCells.flatMap((cell) => cell.match(/[a-z\d-]+/g)).sort()).toEqual(
    collectFindingCodes().sort(),
  );
});

test("every documented rgr command parses", () => {
  const commands = [...pages.map(readFile), AGENT_INSTRUCTIONS]
    .map((text) => text.replace(/```text\n[^`]*```/g, "").replaceAll("\\\n", " "))
    .flatMap((text) => [
      ...text.matchAll(/`(rgr [^`]+)`/g),
      ...text.matchAll(/^(?:\$ )?(rgr (?:intent .*|[a-z-]+(?: -[^#\n]*)?))(?: +#.*)?$/gm),
    ])
    .map(([, line]) => splitShellCommands(line.replace(/<\w+>/g, "x"))[0].slice(1));
  expect(commands.length).toBeGreaterThan(30);
  for (const args of commands) {
    // A command named in a sentence may omit its required options.
    const completeArgs = args.some((word) => word.startsWith("--")) ? args : [...args, "--help"];
    expect(() => parseArguments(completeArgs), `rgr ${args.join(" ")}`).not.toThrow();
  }
});

test.each(pages)("the relative links in %s resolve", (page) => {
  const brokenLinks = [
    ...readFile(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g),
  ].filter(([, target, anchor]) => {
    const file = target ? path.join(path.dirname(page), target) : page;
    if (!fs.existsSync(path.join(root, file))) return true;
    const anchors = [...readFile(file).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
    return anchor !== undefined && !anchors.includes(anchor);
  });
  expect(brokenLinks.map(([link]) => link)).toEqual([]);
});
