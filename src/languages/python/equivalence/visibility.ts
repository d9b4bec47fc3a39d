// Decides whether other code can reach a name that a Python file defines.

import { findStringMentions } from "../../../syntax/equivalence/other-files.ts";
import type { Span } from "../../../syntax/token-list.ts";
import type { PythonModule } from "./module.ts";

/** These give access to variables by name. */
const INTROSPECTION =
  /^(?:locals|globals|vars|dir|eval|exec|evaluate|f_locals|f_globals|_getframe|currentframe|getmembers|__dict__|modules)$/;

/** A lookup on `self` or `cls` whose name does not start with a literal prefix. */
const DYNAMIC_LOOKUP =
  /\b(?:get|has)attr\(\s*(?:self|cls)\s*,(?!\s*f?["']\w+(?:["']\s*[,)+%]|[{%]))/;

export function hasIntrospection({ tokens }: PythonModule, span: Span): boolean {
  return tokens.some(
    span,
    (text, index) =>
      INTROSPECTION.test(text) &&
      (text === "modules"
        ? tokens.getText(index - 2) === "sys"
        : text.includes("_") || tokens.getText(index + 1) === "("),
  );
}

/** Whether a string may be the prefix from which `getattr` builds `name`, such as `"_handle_"`. */
function hasPrefixString(text: string, name: string): boolean {
  if (!text.includes("getattr")) return false;
  return text
    .matchAll(/["'](_\w*)(?:["']\s*\+|[{%])/g)
    .some(([, prefix = ""]) => name.startsWith(prefix));
}

/** Whether `name` starts with one underscore, and only the identifiers of this file refer to it. */
export function isPrivateName(module: PythonModule, name: string): boolean {
  const { source, otherFiles, tokens } = module;
  return (
    /^_[^\W_](?:\w*[^\W_])?$/.test(name) &&
    findStringMentions(tokens, name).every((index) => module.isErased(index)) &&
    !hasIntrospection(module, tokens.getInnerSpan(-1)) &&
    !(
      DYNAMIC_LOOKUP.test(source.text) &&
      module.definitions.some((item) => item.name === name && item.owner?.isClass)
    ) &&
    !otherFiles.mentions(name) &&
    ![source.text, ...otherFiles.texts].some((text) => hasPrefixString(text, name))
  );
}

/** Whether another file may get `name` from this module, by an import or as an attribute. */
export function isImportedElsewhere({ source, otherFiles }: PythonModule, name: string): boolean {
  const stem = RegExp.escape(/([^/]*?)(?:\/__init__)?(?:\.py)?$/.exec(source.path)?.[1] ?? "");
  const isPackage = source.path.endsWith("__init__.py");
  const fromImport = String.raw`from\s+${isPackage ? String.raw`(?:\.+|[\w.]*\b${stem})` : String.raw`[\w.]*\b${stem}`}\s+import\s*`;
  const access = new RegExp(
    [
      String.raw`${fromImport}(?:\([^)]*|(?:.|\\\n)*)\b${name}\b`,
      String.raw`\b${stem}(?:\.|:|\s*,\s*["'])${name}\b`,
      String.raw`\b${stem}\s+as\s+(\w+)[^]*\b\1(?:\.|\s*,\s*["'])${name}\b`,
    ].join("|"),
  );
  const wildcard = new RegExp(String.raw`${fromImport}\*`);
  const isExported = !name.startsWith("_") && !source.text.includes("__all__");
  return (
    otherFiles.findMentions(name).some((text) => access.test(text)) ||
    (isExported && otherFiles.texts.some((text) => wildcard.test(text)))
  );
}
