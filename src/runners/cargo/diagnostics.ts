// Parses rustc's errors: the file that each belongs to, and whether it is caused by missing project
// code.
import {
  booleanSchema,
  createArraySchema,
  createLooseObjectSchema,
  type InferSchema,
  type Schema,
  stringSchema,
} from "../../system/schema.ts";
import { allowNullish, integerSchema, nullishStringSchema } from "../records.ts";
import type { FailureKind, FileFailure } from "../report.ts";
import { readJobFile } from "../results.ts";
import { type CargoContext, resolveProjectFile } from "./context.ts";

interface Span {
  file_name: string;
  line_start: number;
  is_primary: boolean;
  text: { text: string; highlight_start: number; highlight_end: number }[];
  expansion: { span: Span } | undefined;
}

const spanSchema: Schema<Span> = createLooseObjectSchema({
  file_name: stringSchema,
  line_start: integerSchema,
  is_primary: booleanSchema,
  text: createArraySchema(
    createLooseObjectSchema({
      text: stringSchema,
      highlight_start: integerSchema,
      highlight_end: integerSchema,
    }),
  ),
  expansion: allowNullish(
    createLooseObjectSchema({ span: (value, jsonPath) => spanSchema(value, jsonPath) }),
  ),
});

export const rustcDiagnosticSchema = createLooseObjectSchema({
  level: stringSchema,
  message: stringSchema,
  rendered: nullishStringSchema,
  code: allowNullish(createLooseObjectSchema({ code: stringSchema })),
  spans: createArraySchema(spanSchema),
});
export type RustcDiagnostic = InferSchema<typeof rustcDiagnosticSchema>;

/** Error codes for an unresolved name. */
const UNRESOLVED = /^E0(405|412|422|425|432|433|463|531)$/;
/**
 * Error codes for a method, field or variant that is absent, private or of another kind. It is the
 * first name in the message.
 */
const NO_SUCH_MEMBER = /^E0(026|027|063|407|423|437|451|532|533|574|576|599|603|609|615|616|624)$/;
/** Error codes that a changed signature or type causes at its uses. */
const MISMATCH =
  /^E0(004|023|046|050|053|057|060|061|107|133|27[17]|28[23]|308|36[89]|382|559|560|596|60[0458]|61[048]|631|728|769)$/;
const STANDARD_LIBRARY_CALL =
  /^(Some|Ok|Err|unwrap|expect|into|to_string|to_owned|clone|iter|collect|len)$/;
/** The first of these kinds that occurs in a file determines the file's failure. */
const PRECEDENCE: FailureKind[] = ["missing-package", "missing-code", "undeclared-name", "syntax"];

/** An error inside a macro expansion is attributed to the outermost call site. */
const getCallSite = (span: Span): Span =>
  span.expansion ? getCallSite(span.expansion.span) : span;

const getHighlightedText = ({ text }: Span): string =>
  text.map((line) => line.text.slice(line.highlight_start - 1, line.highlight_end - 1)).join(" ");

function classifyUnresolvedName(
  { job, metadata }: CargoContext,
  { message, code }: RustcDiagnostic,
  span: Span,
  file: string,
): FailureKind {
  const text = readJobFile(job, file);
  const { packages } = metadata;
  const toCrateName = (name: string): string => name.replaceAll("-", "_");
  const projectCrates = packages
    .flatMap(({ name, targets }) => [name, ...targets.map((target) => target.name)])
    .map(toCrateName);
  const externalDependencies = packages.flatMap(({ dependencies }) =>
    dependencies.filter(({ path }) => !path),
  );
  const externalCrates = [
    "std",
    "core",
    "alloc",
    ...externalDependencies.map(({ name, rename }) => toCrateName(rename ?? name)),
  ];
  const [line] = span.text;
  const sourceText =
    /((?:\w+::)*)\{?$/.exec(line?.text.slice(0, line.highlight_start - 1) ?? "")?.[1] +
    getHighlightedText(span);
  const isImport = code?.code === "E0432" || code?.code === "E0463";
  const path = (isImport ? /`([^`]+)`/.exec(message)?.[1] : undefined) ?? sourceText;
  const firstSegment = path.replace(/^::/, "").replace(/::.*/s, "");
  if (/^(crate|super|self|Self)$/.test(firstSegment) || projectCrates.includes(firstSegment))
    return "missing-code";
  if (externalCrates.includes(firstSegment)) return "missing-package";
  const isDeclaredInFile = new RegExp(
    `\\b(mod\\s+|use\\s[^;]*(::|[{,]\\s*))${firstSegment.replace(/\W/g, "")}\\s*[;,{}]`,
  ).test(text);
  if (isDeclaredInFile) return "missing-code";
  // A glob import can also bring a project module into scope, but an undeclared dependency is more
  // likely.
  if (isImport || (code?.code === "E0433" && /^[a-z]/.test(firstSegment))) return "missing-package";
  const hasSourceInScope =
    /::\s*\*|#\[macro_use\]/.test(text) || !/(^|\/)tests\//.test(file) !== /cfg\(test\)/.test(text);
  return hasSourceInScope ? "missing-code" : "undeclared-name";
}

function classifyError(
  context: CargoContext,
  error: RustcDiagnostic,
  span: Span,
  file: string,
): { kind: FailureKind; symbols: string[] } {
  const { message, spans } = error;
  const code = error.code?.code ?? "";
  const quotedNames = [...message.matchAll(/`([^`]+)`/g)].map(([, name = ""]) =>
    name.replace(/.*::/, ""),
  );
  if (UNRESOLVED.test(code) || /^cannot find (derive )?macro/.test(message))
    return {
      kind: classifyUnresolvedName(context, error, span, file),
      symbols: code === "E0432" ? quotedNames : quotedNames.slice(0, 1),
    };
  if (NO_SUCH_MEMBER.test(code)) return { kind: "missing-code", symbols: quotedNames.slice(0, 1) };
  if (!MISMATCH.test(code)) return { kind: "syntax", symbols: [] };
  const lines = [span, ...spans.map(getCallSite)]
    .filter(({ file_name }) => file_name === span.file_name)
    .flatMap(({ text }) => text.map((line) => line.text));
  const calledNames = [...lines.join("\n").matchAll(/(?<!fn )\b(\w+)(?=\(| \{)/g)].map(
    ([, name = ""]) => name,
  );
  return {
    kind: "missing-code",
    symbols: calledNames.filter((name) => !STANDARD_LIBRARY_CALL.test(name)),
  };
}

/** Returns one failure for each project file that has errors. */
export function getRustCompileFailures(
  context: CargoContext,
  errors: RustcDiagnostic[],
): FileFailure[] {
  const locatedErrors = errors.flatMap((error) => {
    const primary = error.spans.find(({ is_primary }) => is_primary);
    const span = primary && getCallSite(primary);
    const file = span && resolveProjectFile(context, span.file_name);
    if (!span || file === undefined) return [];
    const frames = [{ path: file, line: span.line_start }];
    return [
      {
        file,
        frames,
        message: error.message,
        hasCode: error.code !== undefined,
        ...classifyError(context, error, span, file),
      },
    ];
  });
  return [...Map.groupBy(locatedErrors, ({ file }) => file)].flatMap(([file, fileErrors]) => {
    // A parse error takes precedence, because it causes spurious unresolved names.
    const parseError = fileErrors.find(
      ({ kind, hasCode, message }) =>
        kind === "syntax" && !hasCode && /^(un)?expected|delimiter/.test(message),
    );
    const first =
      parseError ??
      PRECEDENCE.flatMap((kind) => fileErrors.filter((error) => error.kind === kind))[0];
    if (!first) return [];
    const { kind, message, frames } = first;
    const symbols = [...new Set(fileErrors.flatMap((error) => error.symbols))];
    return { file, failure: { kind, message, frames, missing: { symbols } } };
  });
}
