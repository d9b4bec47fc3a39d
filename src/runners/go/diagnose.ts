// Classifies one Go compiler error as missing project code or as an error in the file itself.
import { getBasename, getDirname } from "../../system/files.ts";
import type { RunnerJob } from "../contract.ts";
import type { Diagnosis } from "../diagnosis.ts";
import { createMissingCodeDiagnosis, createNotFoundDiagnosis } from "../diagnosis.ts";
import { readJobFile, readJobLines } from "../results.ts";

export interface CompileError {
  file: string;
  line: number;
  message: string;
}

export const GO_IDENTIFIER = /[\p{L}_][\p{L}\p{Nd}_]*/gu;
/** The specifier by which a test file refers to its own package's source. */
const OWN_PACKAGE = ".";
const INVALID_CODE: Diagnosis = { kind: "syntax" };
const MISSING_IMPORT: Diagnosis = { kind: "undeclared-name" };
const MISSING_PACKAGE: Diagnosis = { kind: "missing-package" };
const COMMON_PACKAGE =
  /^(?:assert|atomic|base64|big|binary|bufio|bytes|cmp|context|csv|errors|exec|filepath|flag|fmt|fs|fstest|hex|http|httptest|io|iter|json|log|maps|math|net|os|path|rand|reflect|regexp|require|runtime|sha256|slices|slog|sort|sql|strconv|strings|suite|sync|syscall|testing|time|unicode|url|utf8|xml)$/;
const TYPE_MISMATCH =
  /^(?:cannot (?:use|convert|range|index|call|infer|assign)|invalid (?:operation|argument|composite)|assignment mismatch|multiple-value|impossible type|in call to|(?:too (?:many|few)|not enough) (?:arguments|values|type))|used as value|does not (?:satisfy|implement)|is not a (?:generic )?type|has no field or method/;

const getPackageName = (job: RunnerJob, file = ""): string =>
  /^package\s+(\S+)/m.exec(readJobFile(job, file))?.[1] ?? "";

/**
 * Returns the specifier of the import that provides names with `qualifier`, or unqualified names if
 * it is undefined.
 */
function findImportSpecifier(
  job: RunnerJob,
  file: string,
  qualifier: string | undefined,
): string | undefined {
  const { outline } = job;
  const imports = outline.getImports(file);
  const isInternalTest = file.endsWith("_test.go") && !getPackageName(job, file).endsWith("_test");
  if (qualifier === undefined && isInternalTest) return OWN_PACKAGE;
  const matchingSpecifiers = imports
    .filter(({ names }) => names.includes(qualifier ?? "."))
    .map(({ specifier }) => specifier);
  const isProjectImport = (specifier: string): boolean =>
    outline.resolveImport(specifier, file).length > 0;
  return (
    matchingSpecifiers.find(isProjectImport) ??
    matchingSpecifiers[0] ??
    imports.find(
      ({ specifier, names }) =>
        names.length > 0 &&
        getPackageName(job, outline.resolveImport(specifier, file)[0]) === qualifier,
    )?.specifier
  );
}

const findFilesByDirectoryName = ({ project }: RunnerJob, name: string | undefined): string[] =>
  project
    .listPaths()
    .filter((path) => path.endsWith(".go") && getBasename(getDirname(path)) === name);

function isForgottenImport(job: RunnerJob, { file, line }: CompileError, name: string): boolean {
  if (!readJobLines(job, file)[line - 1]?.includes(`${name}.`)) return false;
  const packageFiles = job.outline.resolveImport(OWN_PACKAGE, file);
  return (
    COMMON_PACKAGE.test(name) ||
    packageFiles.some((packageFile) =>
      job.outline.getImports(packageFile).some(({ names }) => names.includes(name)),
    ) ||
    findFilesByDirectoryName(job, name).some((path) => getDirname(path) !== getDirname(file))
  );
}

/**
 * Returns the functions, methods, types and values declared in `files`, and the exported members of
 * their blocks.
 */
function findDeclaredNames(job: RunnerJob, files: string[]): Set<string> {
  const declaration =
    /^(?:func (?:\([^)]*\) )?|type |var |const |\t(?=\p{Lu}))([\p{L}\p{Nd}_]+)/gmu;
  return new Set(
    files.flatMap((file) =>
      [...readJobFile(job, file).matchAll(declaration)].map(([, name = ""]) => name),
    ),
  );
}

/** Reports the project-declared names in `text` as missing. Returns undefined if there are none. */
function diagnoseProjectNames(job: RunnerJob, file: string, text: string): Diagnosis | undefined {
  const imports = job.outline.getImports(file);
  const findSourceFiles = (specifier: string): string[] =>
    job.outline.resolveImport(specifier, file).filter((path) => /(?<!_test)\.go$/.test(path));
  const externalQualifiers = imports.flatMap(({ specifier, names }) =>
    findSourceFiles(specifier).length > 0 ? [] : names,
  );
  const strippedText = text
    .replace(/"(?:[^"\\]|\\.)*"|`[^`]*`|\/\/.*/g, "")
    .replace(/(\w+)\.\w+/g, (match, qualifier) =>
      qualifier === "t" || externalQualifiers.includes(qualifier) ? "" : match,
    );
  for (const { specifier } of imports) {
    const declared = findDeclaredNames(job, findSourceFiles(specifier));
    const symbols = [...new Set(strippedText.match(GO_IDENTIFIER))].filter((identifier) =>
      declared.has(identifier),
    );
    if (symbols.length > 0) return createNotFoundDiagnosis(file, specifier, symbols);
  }
  return undefined;
}

/**
 * A type mismatch that involves project code is treated as a signature that has not been changed
 * yet.
 */
function diagnoseMismatch(job: RunnerJob, { file, line, message }: CompileError): Diagnosis {
  const callee = /(?:arguments in call to|variables? but) (\S+)/.exec(message)?.[1];
  if (callee) return diagnoseProjectNames(job, file, callee) ?? INVALID_CODE;
  const lines = readJobLines(job, file).slice(0, line);
  const errorLine = lines.at(-1) ?? "";
  const variables = (errorLine.match(GO_IDENTIFIER) ?? []).filter((identifier) =>
    message.match(GO_IDENTIFIER)?.includes(identifier),
  );
  const assignmentLines = variables.map((name) =>
    lines.findLast((text) => /.*:=/.exec(text)?.[0].match(GO_IDENTIFIER)?.includes(name)),
  );
  const receiver = /in argument to (\S+)/.exec(message)?.[1] ?? "";
  return (
    diagnoseProjectNames(job, file, receiver) ??
    diagnoseProjectNames(job, file, errorLine) ??
    diagnoseProjectNames(job, file, assignmentLines.join("\n")) ??
    INVALID_CODE
  );
}

function diagnoseMember(
  job: RunnerJob,
  file: string,
  type: string,
  member: string,
): Diagnosis | undefined {
  const [, qualifier, name = ""] = /^\*?(?:"?([^"[\s]+)"?\.)?(\w+)/.exec(type) ?? [];
  const specifier = qualifier?.includes("/")
    ? qualifier
    : findImportSpecifier(job, file, qualifier);
  // The type may belong to a package that `file` imports only transitively.
  const sources = specifier
    ? job.outline.resolveImport(specifier, file)
    : findFilesByDirectoryName(job, qualifier);
  if (qualifier && sources.length === 0) return MISSING_PACKAGE;
  if (!qualifier && !findDeclaredNames(job, sources).has(name)) return undefined;
  return specifier
    ? createNotFoundDiagnosis(file, specifier, [member])
    : createMissingCodeDiagnosis([member]);
}

export function diagnoseCompileError(job: RunnerJob, error: CompileError): Diagnosis {
  const { file, line, message } = error;
  const imported = job.outline
    .getImports(file)
    .find((entry) => entry.line === line && !entry.specifier.startsWith("."));
  if (
    imported &&
    /provid(?:es|ing) package|is not in (?:std|GOROOT)|could not import|no (?:non-test )?Go files|^\S+@v/.test(
      message,
    )
  ) {
    return createNotFoundDiagnosis(file, imported.specifier);
  }
  // The test side's go.mod may allow the newer language version.
  if (/requires go1\.\d+ or later/.test(message)) return MISSING_PACKAGE;
  const [, qualifier, name] = /^undefined: (?:([^\s.]+)\.)?([^\s.]+)/.exec(message) ?? [];
  if (name) {
    const specifier = findImportSpecifier(job, file, qualifier);
    if (qualifier)
      return specifier ? createNotFoundDiagnosis(file, specifier, [name]) : MISSING_PACKAGE;
    return specifier && !isForgottenImport(job, error, name)
      ? createNotFoundDiagnosis(file, specifier, [name])
      : MISSING_IMPORT;
  }
  if (!file.endsWith("_test.go")) return INVALID_CODE;
  const [, type, member] = /type (.+) has no field or method ([^\s,)]+)/.exec(message) ?? [];
  const [, field, struct] =
    /^unknown field (\S+) in struct literal of type ([^,]+)/.exec(message) ?? [];
  const memberDiagnosis =
    (type ?? struct) && diagnoseMember(job, file, type ?? struct ?? "", member ?? field ?? "");
  return (
    memberDiagnosis || (TYPE_MISMATCH.test(message) ? diagnoseMismatch(job, error) : INVALID_CODE)
  );
}
