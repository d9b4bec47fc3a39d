// Classifies JVM compiler errors as missing project code or as errors in the test itself.
import type { RunnerJob } from "../contract.ts";
import type { Diagnosis } from "../diagnosis.ts";
import { createMissingCodeDiagnosis, createNotFoundDiagnosis } from "../diagnosis.ts";
import type { FileFailure } from "../report.ts";
import { createTestFailure } from "../results.ts";
import { getFileStem, getSimpleName, isJvmTestPath, type JvmClassIndex } from "./class-index.ts";
import { type JvmDiagnostic, readJvmDiagnostics } from "./diagnostics.ts";

/** Errors that a changed signature causes. */
const MISMATCH =
  /cannot be (applied|dereferenced|instantiated|inferred)|cannot (infer|inherit|override|implement|assign)|incompatible|incomparable|no suitable|has \w+ access|is not public|unreported exception|is never thrown|does not (override|take parameters)|bad operand|not allowed here|is ambiguous|non-static|not applicable|wrong number of type|enum constant|mismatch|Too many arguments|No value passed|No parameter with name/;
/**
 * Names that are more likely a missing import than a class that the project has not defined yet.
 */
const COMMON_LIBRARY_NAME =
  /^((Array|Linked)?List|(Hash|Tree|LinkedHash)?(Map|Set)|Arrays|Collect(ions?|ors)|Objects|Optional|Stream|Big(Decimal|Integer)|Files?|Paths?|IOException|Assert(ions)?|(Parameterized)?Test|(Before|After)(Each|All|Class)?|Nested|DisplayName|Disabled|\w+Source|assert\w*|fail|mock|when|verify)$/;

const findIdentifiers = (text: string): string[] => [
  ...new Set(text.match(/[\p{L}_$][\p{L}\p{N}_$]*/gu)),
];
/** Kotlin has no resolver of its own, and names its classes as Java does. */
const diagnoseImport = (specifier: string, importer: string, symbols: string[]): Diagnosis =>
  createNotFoundDiagnosis(importer.replace(/\.kt$/, ".java"), specifier, symbols);

function parseImports(code: string): string[] {
  return [...code.matchAll(/^\s*import\s+(?:static\s+)?([\w.$*]+)/gm)].map(([, name = ""]) => name);
}

/** An unqualified `name` comes from an import or from the test's own package. */
function diagnoseUnqualifiedName(classes: JvmClassIndex, file: string, name: string): Diagnosis {
  const imports = parseImports(classes.getStrippedSource(file));
  const imported = imports.find((specifier) => specifier.endsWith(`.${name}`));
  if (imported) return diagnoseImport(imported, file, [name]);
  const isSourceWildcardImport = (specifier: string): boolean =>
    specifier.endsWith(".*") &&
    classes.findFilesByStem(specifier.split(".").at(-2) ?? "").some((path) => !isJvmTestPath(path));
  // Kotlin has functions outside classes.
  const mayBeNew =
    /^\p{Lu}/u.test(name) || imports.some(isSourceWildcardImport) || file.endsWith(".kt");
  const isMissingImport =
    COMMON_LIBRARY_NAME.test(name) || classes.findFilesByStem(name).length > 0;
  return mayBeNew && !isMissingImport
    ? createMissingCodeDiagnosis([name])
    : { kind: "undeclared-name" };
}

function diagnoseMissingSymbol(
  classes: JvmClassIndex,
  file: string,
  name: string,
  location: string,
): Diagnosis {
  const owner =
    /(?:of type|class|interface|package|enum|record) ([\w.$]+)/.exec(location)?.[1] ?? "";
  const ownerFiles = owner.split(".").flatMap((part) => classes.findFilesByStem(part));
  const isInSameFile =
    !location.includes("of type") &&
    classes.getDeclaredClasses(file).some((className) => `${owner}.`.startsWith(`${className}.`));
  if (owner === "" || isInSameFile || ownerFiles.includes(file))
    return diagnoseUnqualifiedName(classes, file, name);
  if (location.startsWith("package")) return diagnoseImport(`${owner}.${name}`, file, [name]);
  if (ownerFiles.some((path) => !isJvmTestPath(path))) return createMissingCodeDiagnosis([name]);
  return ownerFiles.length > 0 || owner.startsWith("java.") || !owner.includes(".")
    ? { kind: "undeclared-name" }
    : diagnoseImport(owner, file, [name]);
}

/**
 * The compiler rarely names the mismatched signature, so this finds the source declarations that
 * the statement uses.
 */
function diagnoseMismatch(
  classes: JvmClassIndex,
  { path, line, message }: JvmDiagnostic,
): Diagnosis {
  const lines = classes.getStrippedSource(path).split("\n");
  const statementStart = lines
    .slice(0, line - 1)
    .join("\n")
    .split(/[;{}]/)
    .at(-1);
  const statement = `${statementStart} ${lines[line - 1]} ${/[;{]\s*$/.test(lines[line - 1] ?? "") ? "" : lines.slice(line).join("\n").split(/[;{]/)[0]}`;
  const sourceFiles = findIdentifiers(classes.getStrippedSource(path)).flatMap((identifier) =>
    classes.findFilesByStem(identifier).filter((file) => !isJvmTestPath(file)),
  );
  const declared = new Set(
    sourceFiles.flatMap((file) => findIdentifiers(classes.getStrippedSource(file))),
  );
  const used = [...statement.matchAll(/([\w$]+)(?=\s*(?:<[^()]*>)?\()|(?<=\.|::)([\w$]+)/g)].map(
    ([name]) => name,
  );
  const types = findIdentifiers(`${statement} ${message}`).filter((identifier) =>
    sourceFiles.some((file) => getFileStem(file) === identifier),
  );
  const members = used.filter(
    (name) => declared.has(name) && !/^(if|for|while|switch|catch|class)$/.test(name),
  );
  const membersInMessage = members.filter((name) => findIdentifiers(message).includes(name));
  const symbols = [membersInMessage, members, types].find((names) => names.length > 0);
  if (symbols) return createMissingCodeDiagnosis(symbols);
  return /override|never thrown/.test(message) && sourceFiles.length > 0
    ? createMissingCodeDiagnosis([])
    : { kind: "syntax" };
}

function diagnoseError(classes: JvmClassIndex, diagnostic: JvmDiagnostic): Diagnosis {
  const { path, line, message } = diagnostic;
  if (!isJvmTestPath(path)) return { kind: "syntax" };
  const [imported] = parseImports(classes.getStrippedSource(path).split("\n")[line - 1] ?? "");
  const absentPackage = /^package (\S+) does not exist/.exec(message)?.[1];
  const symbol = /(?:^symbol ?: \w+ (?:<.*?>)?|^Unresolved reference:? '?)([\w$]+)/m.exec(
    message,
  )?.[1];
  if (imported && (absentPackage || symbol || message.startsWith("static import only"))) {
    const name = getSimpleName(imported);
    return diagnoseImport(imported, path, name === "*" ? [] : [name]);
  }
  // The compiler treats `Shape.Kind.ROUND` as a package if Shape is missing.
  if (absentPackage)
    return /^\p{Lu}/u.test(absentPackage)
      ? diagnoseUnqualifiedName(classes, path, absentPackage.split(".")[0] ?? "")
      : diagnoseImport(absentPackage, path, []);
  if (symbol)
    return diagnoseMissingSymbol(
      classes,
      path,
      symbol,
      /^location ?: (.*)/m.exec(message)?.[1] ?? "",
    );
  return MISMATCH.test(message) ? diagnoseMismatch(classes, diagnostic) : { kind: "syntax" };
}

/**
 * Returns a failure for each test file with errors and each of `unreportedFiles`, or undefined if
 * the compiler reported no errors.
 */
export function getJvmCompileFailures(
  job: RunnerJob,
  classes: JvmClassIndex,
  unreportedFiles: string[],
): FileFailure[] | undefined {
  const errors = readJvmDiagnostics(job).map((diagnostic): FileFailure => {
    const { path, line, message } = diagnostic;
    return {
      file: path,
      failure: {
        ...diagnoseError(classes, diagnostic),
        message: message.replaceAll("\n", "; "),
        frames: [{ path, line }],
      },
    };
  });
  const [first] = errors;
  if (!first) return undefined;
  const sourceError = errors.find(({ file }) => !isJvmTestPath(file));
  const testErrors = errors.filter(({ file }) => isJvmTestPath(file));
  const otherFiles = unreportedFiles.filter(
    (file) => !testErrors.some((error) => error.file === file),
  );
  const indirect = createTestFailure("indirect", `${first.file} failed to compile`);
  const indirectFailures = otherFiles.flatMap((file) => {
    // A helper's errors are attributed to the tests that use it.
    const used = new Set(findIdentifiers(classes.getStrippedSource(file)));
    const inheritedErrors = sourceError
      ? [sourceError]
      : testErrors.filter((error) => used.has(getFileStem(error.file)));
    return inheritedErrors.length > 0
      ? inheritedErrors.map(({ failure }) => ({ file, failure }))
      : { file, failure: indirect };
  });
  return [...testErrors, ...indirectFailures];
}
