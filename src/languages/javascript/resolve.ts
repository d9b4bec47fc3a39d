// Resolves an import specifier by the combined rules of Node, Bun, TypeScript and bundlers.

import { posix } from "node:path";
import type { ImportResolver } from "../../syntax/reader.ts";
import { createResolution, EXTERNAL_PACKAGE } from "../../syntax/resolution.ts";
import type { FileTree, ImportResolution } from "../../syntax/types.ts";
import {
  type JsonObject,
  type ProjectConfig,
  readProjectConfig,
  toJsonObject,
} from "./project-config.ts";

const IMPLICIT_EXTENSIONS = [".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".json"];
const SOURCE_EXTENSIONS: Record<string, string[]> = {
  ".js": [".ts", ".tsx", ".jsx"],
  ".jsx": [".tsx"],
  ".mjs": [".mts"],
  ".cjs": [".cts"],
};
// Hard-coded because loading node:module costs start-up time.
const BUILT_IN =
  /^(?:bun|assert(?:\/strict)?|async_hooks|buffer|child_process|cluster|console|constants|crypto|dgram|diagnostics_channel|(?:dns|fs|inspector|readline|stream|timers)(?:\/promises)?|domain|events|http[2s]?|module|net|os|path(?:\/posix|\/win32)?|perf_hooks|process|punycode|querystring|repl|stream\/(?:web|consumers)|string_decoder|sys|tls|trace_events|tty|url|util(?:\/types)?|v8|vm|wasi|worker_threads|zlib)$/;

interface ResolverContext {
  files: FileTree;
  project: ProjectConfig;
}

export function createJavaScriptResolver(files: FileTree): ImportResolver {
  const context = { files, project: readProjectConfig(files) };
  return (rawSpecifier, importer) => {
    const specifier = rawSpecifier.replace(/\?.*/s, "");
    const directory = posix.dirname(importer);
    if (!specifier || /^(?:[a-z]+:|\/)/i.test(specifier) || BUILT_IN.test(specifier))
      return EXTERNAL_PACKAGE;
    if (/^\.\.?(?:\/|$)/.test(specifier)) {
      return resolveFirstCandidate(context, [
        posix.join(directory, /(?:^|\/)\.\.?$/.test(specifier) ? `${specifier}/` : specifier),
      ]);
    }
    return (
      (specifier.startsWith("#")
        ? resolveSubpathImport(context, specifier, directory)
        : undefined) ?? resolveBareSpecifier(context, specifier, directory)
    );
  };
}

function resolveBareSpecifier(
  context: ResolverContext,
  specifier: string,
  directory: string,
): ImportResolution {
  const { baseUrl, paths = {}, pathsDirectory = "." } = context.project.getAliases(directory);
  const alias = matchPathMap(paths, specifier);
  const aliased =
    alias?.targets.map((target) => posix.join(baseUrl ?? pathsDirectory, target)) ?? [];
  const candidates = baseUrl === undefined ? aliased : [...aliased, posix.join(baseUrl, specifier)];
  const local = resolveFirstCandidate(context, candidates);
  if (local.kind === "found") return local;
  const workspaceResolution = resolveWorkspacePackage(context, specifier);
  if (workspaceResolution?.kind === "found") return workspaceResolution;
  if (alias && alias.key !== "*") return resolveFirstCandidate(context, aliased);
  if (workspaceResolution) return workspaceResolution;
  // `baseUrl` and `*` match every name, installed packages too.
  const subpathLength = specifier.replace(/^[^/]*/, "").length;
  const inProject = candidates.filter((path) =>
    context.project.isDirectory(path.slice(0, path.length - subpathLength)),
  );
  return resolveFirstCandidate(context, inProject);
}

function resolveSubpathImport(
  context: ResolverContext,
  specifier: string,
  directory: string,
): ImportResolution | undefined {
  const packageRoot = context.project.findEnclosingPackage(directory);
  const targets =
    packageRoot &&
    matchPathMap(toJsonObject(context.project.getManifest(packageRoot).imports), specifier)
      ?.targets;
  if (!packageRoot || !targets) return undefined;
  const local = targets.filter((target) => target.startsWith("."));
  if (local.length > 0) return resolveAllTargets(context, packageRoot, local);
  return resolveWorkspacePackage(context, targets[0] ?? "") ?? EXTERNAL_PACKAGE;
}

function resolveWorkspacePackage(
  context: ResolverContext,
  specifier: string,
): ImportResolution | undefined {
  const name = /^(?:@[^/]*\/)?[^/]*/.exec(specifier)?.[0] ?? "";
  const packageRoot = context.project.findPackageByName(name);
  if (packageRoot === undefined) return undefined;
  const subpath = `.${specifier.slice(name.length)}`;
  const { exports } = context.project.getManifest(packageRoot);
  const hasSubpaths = Object.keys(toJsonObject(exports)).some((key) => key.startsWith("."));
  const targets =
    matchPathMap(hasSubpaths ? toJsonObject(exports) : { ".": exports }, subpath)?.targets ?? [];
  return resolveAllTargets(
    context,
    packageRoot,
    targets.length > 0 ? targets : [subpath === "." ? "./" : subpath],
  );
}

/**
 * Returns the entry for `name` in a `paths`, `exports` or `imports` map: the exact key, or else the
 * pattern with the longest prefix.
 */
function matchPathMap(
  map: JsonObject,
  name: string,
): { key: string; targets: string[] } | undefined {
  if (Object.hasOwn(map, name)) return { key: name, targets: flattenTargets(map[name]) };
  const patterns = Object.keys(map).filter((key) => key.includes("*"));
  for (const key of patterns.sort(
    (a, b) => b.indexOf("*") - a.indexOf("*") || b.length - a.length,
  )) {
    const [prefix = "", suffix = ""] = key.split("*");
    if (name.length < key.length - 1 || !name.startsWith(prefix) || !name.endsWith(suffix))
      continue;
    const wildcardValue = name.slice(prefix.length, name.length - suffix.length);
    return {
      key,
      targets: flattenTargets(map[key]).map((target) => target.split("*").join(wildcardValue)),
    };
  }
  return undefined;
}

function flattenTargets(value: unknown): string[] {
  if (typeof value === "string") return [value];
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([condition, target]) =>
    condition === "types" ? [] : flattenTargets(target),
  );
}

/**
 * The export condition that applies depends on the runner, so every existing target is returned.
 */
function resolveAllTargets(
  context: ResolverContext,
  packageRoot: string,
  targets: string[],
): ImportResolution {
  const results = targets.map((target) =>
    resolveFirstCandidate(context, [posix.join(packageRoot, target)]),
  );
  const paths = results.flatMap((result) => (result.kind === "found" ? result.paths : []));
  return createResolution([...new Set(paths)], results[0]);
}

function resolveFirstCandidate(context: ResolverContext, candidates: string[]): ImportResolution {
  const projectCandidates = candidates.filter(
    (path) => !/^\.\.(?:\/|$)|(?:^|\/)node_modules(?:\/|$)/.test(path),
  );
  let missing: string | undefined;
  for (const candidate of projectCandidates) {
    const path = candidate.replace(/\/$/, "");
    const file = candidate === path ? resolveFile(context, path) : undefined;
    if (file) return { kind: "found", paths: [file] };
    const { main, module } = context.project.getManifest(path);
    const entries = [main, module].flatMap((entry) =>
      typeof entry === "string" ? posix.join(path, entry) : [],
    );
    const index = posix.join(path, "index");
    for (const entry of [...entries.flatMap((name) => [name, posix.join(name, "index")]), index]) {
      const entryFile = resolveFile(context, entry);
      if (entryFile) return { kind: "found", paths: [entryFile] };
    }
    missing ??= entries[0] ?? (candidate === path ? path : index);
  }
  return missing === undefined ? EXTERNAL_PACKAGE : { kind: "missing", path: missing };
}

function resolveFile({ files }: ResolverContext, path: string): string | undefined {
  const extension = posix.extname(path);
  const sources = (SOURCE_EXTENSIONS[extension] ?? []).map(
    (source) => path.slice(0, -extension.length) + source,
  );
  return [path, ...sources, ...IMPLICIT_EXTENSIONS.map((suffix) => path + suffix)].find(
    (candidate) => files.has(candidate),
  );
}
