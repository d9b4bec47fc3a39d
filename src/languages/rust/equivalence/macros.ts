// Reads the calls of the standard Rust macros, whose arguments are expressions and format strings.

import type { SourceEditor } from "../../../syntax/equivalence/editor.ts";
import type { SourceFile } from "../../../syntax/equivalence/rules.ts";
import type { TemplateParts } from "../../../syntax/equivalence/scoped-names.ts";
import type { Span } from "../../../syntax/token-list.ts";
import { getDirname, joinPath, listAncestorDirectories } from "../../../system/files.ts";
import { isTokenTreeStart } from "../formatting.ts";
import { MANIFEST } from "../package-root.ts";

/** The position of each macro's format string among its arguments, or -1. */
const FORMAT_POSITIONS: [RegExp, number][] = [
  [/^(?:format(?:_args)?|e?print(?:ln)?|panic|unreachable|todo|unimplemented)$/, 0],
  [/^(?:write(?:ln)?|(?:debug_)?assert)$/, 1],
  [/^(?:debug_)?assert_(?:eq|ne)$/, 2],
  [/^(?:vec|matches)$/, -1],
];
/** Before the 2021 edition, these do not format a lone string. */
const PANICKING_MACRO = /^(?:panic|unreachable|(?:debug_)?assert)$/;
const PLACEHOLDER = /\{\{|\{([A-Za-z_]\w*)?(?::[^{}$*]*)?\}|\{/g;

function isBeforeEdition2021({ files, path }: SourceFile): boolean {
  const edition = listAncestorDirectories(getDirname(path))
    .map((directory) => files.readText(joinPath(directory, MANIFEST)) ?? "")
    .map((manifest) => /^edition\s*=\s*"(\d+)"|^\[package\](?!.*^edition)/ms.exec(manifest))
    .find((match) => match !== null)?.[1];
  return Number(edition ?? 0) < 2021;
}

/** Returns "" as the name of a positional placeholder, and undefined if one is more complex. */
function splitFormatString(text: string): TemplateParts | undefined {
  if (/\\(?:u\{|x7[bBdD])/.test(text)) return undefined;
  const parts: string[] = [];
  let offset = 0;
  for (const { 0: placeholder, 1: name = "", index } of text.matchAll(PLACEHOLDER)) {
    if (placeholder === "{") return undefined;
    if (placeholder === "{{") continue;
    parts.push(text.slice(offset, index + 1), name);
    offset = index + 1 + name.length;
  }
  return [...parts, text.slice(offset)];
}

/** Rewrites `format!("{}", x)` as `format!("{x}")`. */
function inlineArguments(editor: SourceEditor, parts: TemplateParts, values: Span[]): void {
  const { tokens } = editor;
  const positions = [...parts.keys()].filter((position) => position % 2 === 1 && !parts[position]);
  if (positions.length !== values.length) return;
  for (const [ordinal, { from, to }] of values.entries()) {
    const name = tokens.getText(from);
    if (to !== from + 1 || !tokens.isWord(from) || /^(?:true|false)$|[#$]/.test(name)) continue;
    parts[positions[ordinal] ?? 0] = name;
    editor.erase({ from: from - 1, to }, "style");
  }
}

export interface MacroCalls {
  templates: Map<number, TemplateParts>;
  /** The inputs of other macros and of attributes, in which a word can mean anything. */
  opaqueSpans: Span[];
}

export function readMacroCalls(
  editor: SourceEditor,
  isRedefined: (name: string) => boolean,
): MacroCalls {
  const { tokens } = editor;
  const calls: MacroCalls = { templates: new Map(), opaqueSpans: [] };
  const isOldEdition = isBeforeEdition2021(editor.source);
  for (let open = 0; open < tokens.all.length; open++) {
    if (tokens.getMatch(open) <= open || !isTokenTreeStart(tokens, open)) continue;
    const name = tokens.getText(open - 2);
    const isStandard =
      tokens.getText(open - 1) === "!" && tokens.getText(open - 3) !== "::" && !isRedefined(name);
    const position = isStandard
      ? FORMAT_POSITIONS.find(([pattern]) => pattern.test(name))?.[1]
      : undefined;
    if (position === undefined) {
      calls.opaqueSpans.push(tokens.getInnerSpan(open));
      open = tokens.getMatch(open);
      continue;
    }
    const items = tokens.getItems(open);
    const [format, ...values] = position < 0 ? [] : items.slice(position);
    // Without a message, the panic quotes the condition.
    if (!format && name.endsWith("assert")) calls.opaqueSpans.push(tokens.getInnerSpan(open));
    if (!format) continue;
    // The commas of a closure or of type arguments do not separate the macro's arguments.
    const isShifted = tokens.hasTopLevel(
      { from: open + 1, to: format.from },
      (text, index) =>
        text === "|" ||
        (text === "<" && tokens.hasTopLevel({ from: index, to: tokens.getMatch(open) }, ">")),
    );
    const isPlain =
      !isShifted &&
      format.to === format.from + 1 &&
      tokens.getKind(format.from) === "string" &&
      !(
        isOldEdition &&
        values.length === 0 &&
        PANICKING_MACRO.test(name) &&
        /[{}]/.test(tokens.getText(format.from))
      ) &&
      !values.some(({ from }) => tokens.getText(from + 1) === "=");
    const parts = isPlain ? splitFormatString(tokens.getText(format.from)) : undefined;
    if (!parts) calls.opaqueSpans.push({ from: format.from, to: tokens.getMatch(open) });
    else {
      inlineArguments(editor, parts, values);
      calls.templates.set(format.from, parts);
    }
  }
  return calls;
}
