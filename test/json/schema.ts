// Reduces JSON to its key paths, types and enum values, and compares the result with a file in
// expected/. After an intended change of format, run `UPDATE_EXPECTED=1 npm test -- test/json` and
// review the diff.
import { expect } from "bun:test";
import fs from "node:fs";
import path from "node:path";
import { scenario } from "../support/project.ts";

/**
 * Key paths whose values are codes or enum members. Other values (messages, hashes, times, paths)
 * keep only their type.
 */
const ENUM_PATHS = [
  /^(command|host|phase|\[\]\.event)$/,
  /(^|\.)(ok|version|code|waives|stray|state|status|kind|role|outcome|change|severity|was|layer|operator|judgedBy|algorithm|mode)$/,
  /(^|\.)(base\.from|ops\[\]|items\[\]\.label|(checks|terms)\[\]\.name)$/,
];

function describeValue(keyPath, value) {
  if (value === null) return "null";
  if (Array.isArray(value)) return "array";
  if (typeof value === "object") return "object";
  return ENUM_PATHS.some((pattern) => pattern.test(keyPath)) ? JSON.stringify(value) : typeof value;
}

/**
 * Returns sorted lines of `path: type`. Array elements share the path `[]`, except that findings
 * are keyed by their code.
 */
export function describeSchema(json) {
  const typesByPath = new Map();
  function visitValue(keyPath, value) {
    if (keyPath)
      typesByPath.set(
        keyPath,
        (typesByPath.get(keyPath) ?? new Set()).add(describeValue(keyPath, value)),
      );
    if (Array.isArray(value))
      for (const element of value) visitValue(`${keyPath}[${element?.code ?? ""}]`, element);
    else if (value && typeof value === "object")
      for (const [key, child] of Object.entries(value))
        visitValue(keyPath ? `${keyPath}.${key}` : key, child);
  }
  visitValue("", json);
  return [...typesByPath.keys()]
    .sort()
    .map((keyPath) => `${keyPath}: ${[...typesByPath.get(keyPath)].sort().join(" | ")}`);
}

class SchemaRecorder {
  sections = [];

  recordValue(title, json) {
    this.sections.push([`# ${title}`, ...describeSchema(json), ""].join("\n"));
  }

  /**
   * Runs `rgr --json <args>`, records the exit code and the schema, and returns the parsed output.
   */
  async recordCommand(title, project, args, options = {}) {
    const { exit, stdout } = await project.runJson(args, options);
    const output = JSON.parse(stdout);
    this.recordValue(`${title} (exit ${exit})`, output);
    return output;
  }

  /** Records a JSON file, or the union of the lines of a `.jsonl` file. */
  recordFile(title, project, file) {
    const text = project.read(file);
    const parseLines = () =>
      text
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line));
    this.recordValue(`file: ${title}`, file.endsWith(".jsonl") ? parseLines() : JSON.parse(text));
  }
}

/** Defines a test whose recorded schemas must equal expected/<name>.txt. */
export function defineSchemaTest(name, body) {
  scenario(`JSON schema: ${name}`, async (sandbox) => {
    const recorder = new SchemaRecorder();
    await body(sandbox, recorder);
    const actual = recorder.sections.join("\n");
    const expectedFile = path.join(import.meta.dirname, "expected", `${name}.txt`);
    if (process.env.UPDATE_EXPECTED) fs.writeFileSync(expectedFile, actual);
    expect(actual).toBe(fs.readFileSync(expectedFile, "utf8"));
  });
}
