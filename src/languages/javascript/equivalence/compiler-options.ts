// The compiler settings that give types or unreferenced imports an effect at run time.

import type { SourceFile } from "../../../syntax/equivalence/rules.ts";
import { getDirname, joinPath, listAncestorDirectories } from "../../../system/files.ts";

export interface CompilerOptions {
  isTypeScript: boolean;
  /** The annotations of a decorated member, and the aliases that they name, may become values. */
  emitsMetadata: boolean;
  /** An import that is used only as a type still loads its module. */
  preservesImports: boolean;
  /** The names that a JSX element may refer to implicitly. */
  jsxFactories: Set<string>;
}

const CONFIG_NAMES = [
  ...["tsconfig", "tsconfig.base", "tsconfig.build", "tsconfig.app", "jsconfig", "deno"].map(
    (name) => `${name}.json`,
  ),
  ".swcrc",
];
const DEFAULT_JSX_FACTORIES = ["React", "preact", "h", "jsx", "createElement", "Fragment"];
const JSX_FACTORY = /(?:@jsx(?:Frag)?\s+|"(?:jsx\w*Factory|pragma\w*)"\s*:\s*")([\w$]+)/g;

/** A setting counts if any config file above the source enables it. */
export function readCompilerOptions({ path, text, files, tokens }: SourceFile): CompilerOptions {
  const config = listAncestorDirectories(getDirname(path))
    .flatMap((directory) => CONFIG_NAMES.map((name) => files.readText(joinPath(directory, name))))
    .join("\n")
    .replace(/^\s*\/\/.*/gm, "");
  const isAutomaticJsx = /"jsx"\s*:\s*"react-jsx/.test(config) && !text.includes("@jsx");
  return {
    isTypeScript: /\.[cm]?tsx?$/.test(path),
    emitsMetadata:
      /ecoratorMetadata"\s*:\s*true/.test(config) ||
      tokens.all.some((_, index) => tokens.getText(index) === "@"),
    preservesImports:
      /"(?:verbatimModuleSyntax|preserveValueImports|importsNotUsedAsValues)"\s*:\s*(?:true|"[pe])/.test(
        config,
      ),
    jsxFactories: new Set([
      ...(isAutomaticJsx ? [] : DEFAULT_JSX_FACTORIES),
      ...`${config}\n${text}`.matchAll(JSX_FACTORY).map(([, name = ""]) => name),
    ]),
  };
}
