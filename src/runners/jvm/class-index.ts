// Maps class and method names, as the JVM reports them, to project files.

import { getBasename } from "../../system/files.ts";
import type { ProjectFiles } from "../contract.ts";
import type { StackFrame } from "../report.ts";

export const JVM_FILE = /\.(java|kt|groovy|scala)$/;
const FRAME = /^[ \t]*at (?:\S*\/)?([\w$.]+)\.[^.(\n]+\((\w+)\.\w+:(\d+)\)/gm;
const STRUCTURE_TOKEN =
  /[{}\n]|\b(?:class|interface) +(\w+)|(?:\b(?:void|fun|def)|\w>) +(?:([\p{L}\p{N}_$]+)|`(.+?)`) *\(/gu;
const COMMENT_OR_STRING =
  /"""[\s\S]*?"""|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)+'|\/\/.*|\/\*[\s\S]*?\*\//g;

export const getFileStem = (file: string): string => getBasename(file).replace(/\.\w+$/, "");
export const getSimpleName = (qualifiedName: string): string => qualifiedName.replace(/.*\./s, "");
export const isJvmTestPath = (file: string): boolean =>
  /(^|\/)(src\/\w*[tT]est\w*|tests?)\//.test(file) && !/(^|\/)src\/main\//.test(file);

/**
 * Returns the line of each possible test method, keyed by its nested classes and its name joined
 * with `$`.
 */
function indexMethodLines(code: string): Map<string, number> {
  const lines = new Map<string, number>();
  const blocks: string[] = [];
  let [line, pendingClassName] = [1, ""];
  for (const [token, type, plainName, quotedName] of code.matchAll(STRUCTURE_TOKEN)) {
    const method = plainName ?? quotedName;
    if (method) lines.set([...blocks.slice(1), method].join("$"), line);
    if (token === "{") blocks.push(pendingClassName);
    if (token === "}") blocks.pop();
    if (token === "\n") line++;
    else pendingClassName = type ?? "";
  }
  return lines;
}

export class JvmClassIndex {
  readonly #project: ProjectFiles;
  readonly #filesByStem: Map<string, string[]>;
  readonly #methods = new Map<string, Map<string, number>>();
  readonly #filesByClass = new Map<string, string[]>();
  readonly #strippedSources = new Map<string, string>();

  constructor(project: ProjectFiles) {
    this.#project = project;
    this.#filesByStem = Map.groupBy(
      project.listPaths().filter((file) => JVM_FILE.test(file)),
      getFileStem,
    );
  }

  #listTestFiles(): string[] {
    return [...this.#filesByStem.values()].flat().filter(isJvmTestPath);
  }

  /** Returns the text of `file` with comments and strings replaced by spaces. */
  getStrippedSource(file: string): string {
    return this.#strippedSources.getOrInsertComputed(file, () =>
      (this.#project.readText(file) ?? "").replace(COMMENT_OR_STRING, (text) =>
        text.replace(/./g, " "),
      ),
    );
  }

  findFilesByStem(simpleName: string): string[] {
    return this.#filesByStem.get(simpleName) ?? [];
  }

  #getPackagePrefix(file: string): string {
    return /^\s*package\s+([\w.]+)/m.exec(this.getStrippedSource(file))?.[1]?.concat(".") ?? "";
  }

  /** Returns the qualified names of the top-level classes in `file`. */
  getDeclaredClasses(file: string): string[] {
    const classNames = [...this.getStrippedSource(file).matchAll(/^(?:[\w@]+ )*class (\w+)/gm)].map(
      ([, name]) => name,
    );
    return [...new Set([getFileStem(file), ...classNames])].map(
      (name) => this.#getPackagePrefix(file) + name,
    );
  }

  /** Returns the files that may declare `className`, such as `shop.CartTest$WhenEmpty`. */
  findDeclaringFiles(className: string): string[] {
    const [topLevelName = ""] = className.split("$");
    const hasDeclaration = (file: string): boolean =>
      this.getDeclaredClasses(file).includes(topLevelName);
    return this.#filesByClass.getOrInsertComputed(topLevelName, () => {
      const byName = this.findFilesByStem(getSimpleName(topLevelName)).filter(hasDeclaration);
      return byName.length > 0 ? byName : this.#listTestFiles().filter(hasDeclaration);
    });
  }

  /** Returns the test files whose types the classes in `file` extend or implement, transitively. */
  findSupertypeFiles(file: string): string[] {
    const visited = new Set([file]);
    for (const subtypeFile of visited) {
      const parents =
        this.getStrippedSource(subtypeFile).match(/\b(?:extends|implements)\s[^{;()]+\{/g) ?? [];
      for (const name of parents.join().match(/\w+/g) ?? [])
        for (const parent of this.findFilesByStem(name).filter(isJvmTestPath)) visited.add(parent);
    }
    return [...visited].slice(1);
  }

  /** An abstract class's tests run only through its subclasses. */
  includeSubclassFiles(files: string[]): string[] {
    const abstractFiles = files.filter((file) =>
      new RegExp(`(abstract[\\w\\s]*class|interface)\\s+${getFileStem(file)}\\b`).test(
        this.getStrippedSource(file),
      ),
    );
    const subclassFiles =
      abstractFiles.length > 0
        ? this.#listTestFiles().filter((file) =>
            this.findSupertypeFiles(file).some((parent) => abstractFiles.includes(parent)),
          )
        : [];
    return [...new Set([...files, ...subclassFiles])];
  }

  #getMethodLines(file: string): Map<string, number> {
    return this.#methods.getOrInsertComputed(file, () =>
      indexMethodLines(this.getStrippedSource(file)),
    );
  }

  /**
   * Returns the nested classes that enclose `method`, for a report that gives `displayName` instead
   * of the class name.
   */
  findEnclosingClasses(file: string, displayName: string, method: string): string[] {
    const nestings = [...this.#getMethodLines(file).keys()]
      .map((key) => key.split("$"))
      .filter((parts) => parts.pop() === method);
    const offset = (this.#project.readText(file) ?? "").indexOf(`@DisplayName("${displayName}")`);
    const annotatedClass =
      offset < 0
        ? undefined
        : /\bclass +(\w+)/.exec(this.getStrippedSource(file).slice(offset))?.[1];
    const matchingNesting = nestings.find(
      (parts) => (parts.at(-1) ?? getFileStem(file)) === annotatedClass,
    );
    return (
      matchingNesting ??
      (nestings.length === 1 ? nestings[0] : undefined) ??
      (annotatedClass === getFileStem(file) ? [] : [displayName])
    );
  }

  /**
   * Returns the line of `file` that declares `method` in the `nested` classes, or a method with
   * that display name.
   */
  findMethodLine(file: string, nested: string[], method: string): number | undefined {
    const declarationLine = this.#getMethodLines(file).get([...nested, method].join("$"));
    if (declarationLine !== undefined) return declarationLine;
    const text = this.#project.readText(file) ?? "";
    const offset = text.indexOf(`@DisplayName("${method}")`);
    return offset < 0 ? undefined : text.slice(0, offset).split("\n").length;
  }

  parseFrames(stack: string): StackFrame[] {
    return [...stack.matchAll(FRAME)].flatMap(([, className = "", stem = "", line]) => {
      const prefix = className.slice(0, className.lastIndexOf(".") + 1);
      const path = this.findFilesByStem(stem).find(
        (file) => this.#getPackagePrefix(file) === prefix,
      );
      return path ? [{ path, line: Number(line) }] : [];
    });
  }
}
