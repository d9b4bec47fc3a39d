// Hashes everything that a mutant's result can depend on. A file is an input unless it is known to
// be irrelevant.

import { getLanguage } from "../../languages/registry.ts";
import { getInvocationKey } from "../../project/suites.ts";
import type { RunnerInvocation } from "../../runners/contract.ts";
import type { Session } from "../../session/session.ts";
import { STORE_DIRECTORY } from "../../store/layout.ts";
import { computeSha256 } from "../../system/file-version.ts";
import { isInDirectory } from "../../system/files.ts";
import { getVersion } from "../../system/origin.ts";
import { hashEnvironment } from "./environment.ts";
import { hashIgnoredFiles } from "./ignored-files.ts";

export class MutantInputHasher {
  readonly #session: Session;
  readonly #invocations: RunnerInvocation[];
  readonly #files: [path: string, digest: string][];
  readonly #ignoredFilesDigest: string;
  readonly #environmentDigest: string;
  /** Another rgr version may give different results. */
  readonly #version = getVersion();
  readonly #digests = new Map<string, string>();

  constructor(session: Session, invocations: RunnerInvocation[]) {
    const { head } = session;
    this.#session = session;
    this.#invocations = invocations;
    this.#ignoredFilesDigest = hashIgnoredFiles(session);
    this.#environmentDigest = hashEnvironment(invocations);
    this.#files = head
      .listPaths()
      .filter((path) => !isInDirectory(STORE_DIRECTORY, path))
      .sort()
      .map((path) => {
        const version = head.get(path);
        return [
          path,
          `${version?.mode} ${version && head.changes.has(path) ? computeSha256(version.read()) : version?.id}`,
        ];
      });
  }

  /** Whether static imports account for all the code that `files` can execute. */
  #hasOnlyStaticImports(files: Set<string>): boolean {
    const { head, codeIndex } = this.#session;
    const { getImports, resolveImport } = codeIndex.getOutline(head);
    const frameworks = this.#invocations.flatMap(({ runner }) => runner.frameworks);
    return [...files].every((file) => {
      const tracing = getLanguage(file)?.importTracing;
      if (!tracing) return true;
      const isTraceable = ({ specifier }: { specifier: string }): boolean =>
        tracing.safeModule.test(specifier) ||
        frameworks.includes(specifier.replace(/\/config$/, "")) ||
        resolveImport(specifier, file).length > 0;
      return (
        !tracing.dynamicAccess.test(head.readText(file) ?? "") &&
        getImports(file).every(isTraceable)
      );
    });
  }

  /**
   * Returns a predicate for the files that cannot affect whether `killer` kills a mutant of
   * `source`.
   */
  #createIrrelevanceFilter(killer: string, source: string): (path: string) => boolean {
    const { head, codeIndex, classifier } = this.#session;
    const language = getLanguage(killer);
    if (!language?.hasFileScope) return () => false;
    const support = this.#invocations.flatMap((invocation) => [
      ...classifier.findSupportFiles(head, [killer], invocation),
    ]);
    const used = codeIndex.getImportClosure(head, [killer, ...support]);
    const hasOnlyStaticImports =
      language.importTracing !== undefined && used.has(source) && this.#hasOnlyStaticImports(used);
    return (path) =>
      !used.has(path) &&
      path !== source &&
      (classifier.isTest(path)
        ? classifier.isRootTest(head, path)
        : hasOnlyStaticImports &&
          getLanguage(path) === language &&
          classifier.getKind(path) === "source");
  }

  /** Without a killer, the whole project is the input. */
  getDigest(source: string, killer: string | undefined): string {
    const key = killer ? `${source}\0${killer}` : "";
    const cached = this.#digests.get(key);
    if (cached) return cached;
    const isIrrelevant = killer ? this.#createIrrelevanceFilter(killer, source) : () => false;
    const environment = [
      this.#version,
      this.#invocations.map(getInvocationKey),
      this.#session.policy.setup,
      this.#ignoredFilesDigest,
      this.#environmentDigest,
    ];
    const digest = computeSha256(
      JSON.stringify([environment, this.#files.filter(([path]) => !isIrrelevant(path))]),
    );
    this.#digests.set(key, digest);
    return digest;
  }
}
