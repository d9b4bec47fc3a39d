// The Java language definition.

import type { Language } from "../../syntax/language.ts";
import loaders from "./loaders.cjs";

export const java: Language = {
  extensions: ["java"],
  getName: () => "java",
  importStatementPattern: /import/,
  lineComment: "//",
  isCompiled: true,
  newModule: { directory: "src/main/java", extensionByManifest: { "pom.xml": "java" } },
  ...loaders,
};
