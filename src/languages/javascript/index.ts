// The JavaScript and TypeScript language definition.

import type { Language } from "../../syntax/language.ts";
import { DECLARATION_FILE, EXTENSIONS } from "./extensions.ts";
import loaders from "./loaders.cjs";

export const javascript: Language = {
  extensions: EXTENSIONS,
  getName: (path) => (/\.[cm]?tsx?$/.test(path) ? "typescript" : "javascript"),
  directoryModulePattern: /(^|\/)index(\.\w+)?$/,
  importableDataPattern: /(?<!(^|\/)(package(-lock)?|npm-shrinkwrap|[jt]sconfig[\w.-]*))\.json$/,
  reExportPattern: /\bexport\s*[*{]/,
  importStatementPattern: /import|require|(?:const|let|var)\b[^=]*= *require/,
  lineComment: "//",
  expectedFailurePattern: /[.{,]\s*fail(ing|ingIf|s)\b|["']fail(ing|ingIf|s)["']\s*[\]:]/,
  executesHeaders: true,
  hasFileScope: true,
  importTracing: {
    dynamicAccess:
      /\b(import|require\w*|importActual)\s*\((?!\s*["'][^"']*["']\s*\))|\b(Bun|Deno|Worker|fetch|eval|getBuiltinModule)\b|\.glob|FileSnapshot/,
    safeModule: /^(node:)?(assert(\/strict)?|buffer|events|path|url|util)$/,
  },
  runtimeSyntaxErrorPattern: /regular expression|RegExp|BigInt/i,
  coverageIgnorePattern: /\b((?:istanbul|[cv]8|node:coverage)\s+)(ignore|disable)/g,
  declarationFilePattern: DECLARATION_FILE,
  resolverConfigPattern: /(?:^|\/)(?:[jt]sconfig[^/]*|package)\.json$/,
  newModule: {
    nameCase: "camel",
    extensionByManifest: { "tsconfig.json": "ts", "package.json": "js" },
  },
  ...loaders,
};
