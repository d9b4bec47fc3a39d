// Generates the mutants of rgr's own source, with keys that are stable under edits elsewhere in the
// file.
import fs from "node:fs";
import path from "node:path";
import { getProbeOffset } from "../../../src/languages/coverage-probes.ts";
import { generateMutations } from "../../../src/languages/mutations.ts";
import { computeSha256 } from "../../../src/system/file-version.ts";

export const computeDigest = (...parts) => computeSha256(JSON.stringify(parts)).slice(0, 12);

/**
 * Returns the files that end with `suffix` among `operands` and their descendants, in operand
 * order.
 */
export function listFiles(root, operands, suffix) {
  const listEntries = (operand) =>
    fs.statSync(path.join(root, operand)).isDirectory()
      ? fs.readdirSync(path.join(root, operand), { recursive: true })
      : [""];
  const files = operands.flatMap((operand) =>
    listEntries(operand)
      .sort()
      .map((name) => path.join(operand, name)),
  );
  return [...new Set(files)].filter((file) => file.endsWith(suffix));
}

/**
 * Keys an offset by its line's text, its column, and the number of earlier offsets with the same
 * text and column.
 */
function createKeyGenerator({ file, text }) {
  const seen = new Map();
  return (offset, ...change) => {
    const start = offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1;
    const contentKey = computeDigest(
      file,
      text.slice(start).match(/.*/)[0],
      offset - start,
      ...change,
    );
    seen.set(contentKey, (seen.get(contentKey) ?? 0) + 1);
    return computeDigest(contentKey, seen.get(contentKey));
  };
}

export function readSource(root, file) {
  const source = { file, text: fs.readFileSync(path.join(root, file), "utf8") };
  const { mutations, exclusions } = generateMutations(file, source.text);
  const createKey = createKeyGenerator(source);
  const getOffset = (mutation) => getProbeOffset({ ...mutation, source });
  const offsets = [...new Set(mutations.map(getOffset))].sort((a, b) => a - b);
  const probes = offsets.map((offset) => ({
    offset,
    key: createKey(offset),
    line: source.text.slice(0, offset).split("\n").length,
  }));
  const mutants = mutations.map((mutation) => ({
    ...mutation,
    source,
    key: createKey(mutation.start, mutation.original, mutation.replacement),
    probe: probes[offsets.indexOf(getOffset(mutation))],
  }));
  return Object.assign(source, { probes, mutants, exclusions });
}

export const getMutatedText = ({ source: { text }, start, end, replacement }) =>
  text.slice(0, start) + replacement + text.slice(end);

export function isParseable(mutant) {
  try {
    new Bun.Transpiler({ loader: "ts" }).transformSync(getMutatedText(mutant));
    return true;
  } catch {
    return false;
  }
}
