import { expect, test } from "bun:test";
import { canMutate, generateMutations } from "../../src/languages/mutations.ts";
import { canParseStructure, parseSourceStructure } from "../../src/languages/structure.ts";

test.each([
  ["js", "#!/usr/bin/env node\nfunction isAdult(age) {\n  return age >= 18;\n}\n"],
  ["ts", "#!/usr/bin/env bun\nfunction isAdult(age: number) {\n  return age >= 18;\n}\n"],
  ["py", "#!/usr/bin/python3\ndef is_adult(age):\n    return age >= 18\n"],
])("parses and mutates a script with a shebang like a .%s file", (extension, text) => {
  const structure = parseSourceStructure("bin/cli", text);
  expect(structure.getSymbol(3).name).toMatch(/^is_?adult$/i);
  expect(structure.getSymbol(3)).toEqual(
    parseSourceStructure(`bin/cli.${extension}`, text).getSymbol(3),
  );
  const mutations = JSON.stringify(generateMutations("bin/cli", text));
  expect(mutations).toContain('">"');
  expect(mutations).toBe(JSON.stringify(generateMutations(`bin/cli.${extension}`, text)));
});

test.each([
  ["bin/cli", "#!/bin/sh\necho 1\n"],
  ["bin/cli", "use(1 + 2);\n"],
  ["bin/cli.txt", "#!/usr/bin/env node\nuse(1 + 2);\n"],
])("neither parses nor mutates %s with the text %j", (path, text) => {
  expect([canParseStructure(path, text), canMutate(path, text)]).toEqual([false, false]);
});
