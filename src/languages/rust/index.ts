// The Rust language definition.

import type { Language } from "../../syntax/language.ts";
import { createLazy } from "../../syntax/memoize.ts";
import loaders from "./loaders.cjs";
import { findPackageRoot } from "./package-root.ts";

export const rust: Language = {
  extensions: ["rs"],
  getName: () => "rust",
  directoryModulePattern: /(^|\/)mod(\.\w+)?$/,
  newModule: {
    nameCase: "snake",
    extensionByManifest: { "Cargo.toml": "rs" },
    declarationPattern: /^\s*(pub(\(\w+\))? )?mod \w+;\s*$/gm,
  },
  importStatementPattern: /use/,
  lineComment: "//",
  doctests: {
    startPattern: /```|~~~/,
    statementSeparator: /;\n/,
    markerPattern: /^[ \t/!*]*(?:```|~~~)|doc\s*=\s*include_str/,
    declarationKeywords: "fn struct enum trait type mod const".split(" "),
  },
  isCompiled: true,
  createTestOnlyFilter(files) {
    const getModuleTree = createLazy(() => new (loaders.loadModuleTree())(files));
    return (path) => findPackageRoot(files, path) !== undefined && getModuleTree().isTestOnly(path);
  },
  ...loaders,
};
