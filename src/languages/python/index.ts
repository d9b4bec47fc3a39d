// The Python language definition.

import type { Language } from "../../syntax/language.ts";
import loaders from "./loaders.cjs";

export const python: Language = {
  extensions: ["py"],
  getName: () => "python",
  hasSignificantWhitespace: true,
  directoryModulePattern: /(^|\/)__init__(\.\w+)?$/,
  importStatementPattern: /import|from/,
  declarationFilePattern: /\.pyi$/,
  lineComment: "#",
  doctests: {
    startPattern: />>>/,
    statementSeparator: /\n(?=>>>)/,
    markerPattern: /^[ \t/!*]*>>>/,
    declarationKeywords: ["def", "class"],
    optInKeyword: "doctest",
  },
  executesHeaders: true,
  hasFileScope: true,
  newModule: {
    nameCase: "snake",
    directory: "",
    extensionByManifest: { "pyproject.toml": "py", "pytest.ini": "py" },
  },
  ...loaders,
};
