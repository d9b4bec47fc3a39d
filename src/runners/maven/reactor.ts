// The modules of a Maven build, read from their POMs without running Maven.

import {
  getDirname,
  isInDirectory,
  joinPath,
  listAncestorDirectories,
} from "../../system/files.ts";
import type { ProjectFiles } from "../contract.ts";
import { parsePomModules } from "./pom.ts";

const removeElements = (pom: string, elements: string): string =>
  pom.replace(new RegExp(String.raw`<(${elements})>[\s\S]*?</\1>`, "g"), "");

const parseArtifactId = (pom: string): string =>
  /<artifactId>\s*([^<\s]+)/.exec(removeElements(pom, "parent|dependencies|build"))?.[1] ?? "";

export class MavenReactor {
  /** The module directories that the build may include, under any profile. */
  readonly modules: string[];
  /** The modules that are included under every profile. */
  readonly unconditionalModules: string[];
  readonly #project: ProjectFiles;
  readonly #files: Map<string | undefined, string[]>;
  readonly #artifacts: Map<string, string>;
  readonly #dependencyCache = new Map<string, string[]>();

  constructor(project: ProjectFiles, rootDirectory: string) {
    this.#project = project;
    const collectModules = (transformPom: (pom: string) => string): string[] => {
      const visited = new Set([rootDirectory]);
      for (const directory of visited)
        for (const module of parsePomModules(transformPom(this.#readPom(directory)), directory))
          visited.add(module);
      return [...visited].filter(
        (directory) =>
          !isInDirectory("..", directory) && project.has(joinPath(directory, "pom.xml")),
      );
    };
    this.modules = collectModules((pom) => pom);
    this.unconditionalModules = collectModules((pom) => removeElements(pom, "profiles"));
    this.#files = Map.groupBy(project.listPaths(), (file) => this.findModule(file));
    this.#artifacts = new Map(
      this.modules.map((module) => [module, parseArtifactId(this.#readPom(module))]),
    );
  }

  #readPom(directory: string): string {
    return this.#project.readText(joinPath(directory, "pom.xml")) ?? "";
  }

  findModule(file: string): string | undefined {
    return listAncestorDirectories(getDirname(file)).find((directory) =>
      this.modules.includes(directory),
    );
  }

  listModuleFiles(module: string): string[] {
    return (this.#files.get(module) ?? []).filter(
      (file) => !isInDirectory(joinPath(module, "target"), file),
    );
  }

  /**
   * Returns the modules that the POM of `module`, or of an ancestor, depends on. An artifactId with
   * a property may match any module.
   */
  #findDirectDependencies(module: string): string[] {
    const poms = listAncestorDirectories(module).map((ancestor) =>
      removeElements(this.#readPom(ancestor), "dependencyManagement"),
    );
    const dependencies = poms
      .flatMap((pom) => pom.match(/<dependency>[\s\S]*?<\/dependency>/g) ?? [])
      .join("");
    if (/<artifactId>[^<]*\$/.test(dependencies)) return this.modules;
    return [...this.#artifacts].flatMap(([otherModule, artifact]) =>
      dependencies.includes(artifact) ? otherModule : [],
    );
  }

  /** Returns the other modules that `module` depends on, transitively. */
  findUpstreamModules(module: string): string[] {
    const visited = new Set([module]);
    for (const directory of visited) {
      const dependencies = this.#dependencyCache.getOrInsertComputed(directory, () =>
        this.#findDirectDependencies(directory),
      );
      for (const otherModule of dependencies) visited.add(otherModule);
    }
    return [...visited].slice(1);
  }
}
