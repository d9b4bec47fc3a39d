// The Go language definition.

import type { Language } from "../../syntax/language.ts";
import loaders from "./loaders.cjs";

export const go: Language = {
  extensions: ["go"],
  getName: () => "go",
  directoryModulePattern: /\.go$/,
  // Such as `httptest`.
  helperPackagePattern: /test\/[^/]+$/,
  importStatementPattern: /import/,
  lineComment: "//",
  isCompiled: true,
  newModule: { nameCase: "snake", directory: "", extensionByManifest: { "go.mod": "go" } },
  ...loaders,
};
