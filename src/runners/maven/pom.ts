// Reads a POM without running Maven.
import { joinPath, listAncestorDirectories } from "../../system/files.ts";
import type { ProjectFiles } from "../contract.ts";

/** Returns the POMs of `directory` and its ancestors, nearest first and without comments. */
export const readPoms = (project: ProjectFiles, directory: string): string =>
  listAncestorDirectories(directory)
    .map((ancestor) => project.readText(joinPath(ancestor, "pom.xml")) ?? "")
    .join("")
    .replace(/<!--[\s\S]*?-->/g, "");

/**
 * Returns the value of each `reportsDirectory` in `poms`, relative to a module that they apply to.
 */
export function parseReportDirectories(poms: string): string[] {
  const getProperty = (name: string): string | undefined =>
    new RegExp(`<${RegExp.escape(name)}>\\s*([^<]+?)\\s*<`).exec(poms)?.[1];
  const expandProperties = (value: string): string =>
    value.replace(/\$\{([^}]+)\}/g, (reference, name: string) => {
      if (/^(project\.)?basedir$/.test(name)) return ".";
      return name === "project.build.directory" ? "target" : (getProperty(name) ?? reference);
    });
  return [...poms.matchAll(/<reportsDirectory>\s*([^<]+?)\s*</g)].map(([, value = ""]) =>
    joinPath(expandProperties(expandProperties(value))),
  );
}

/** Returns the module directories listed in `pom`, the text of the POM in `directory`. */
export function parsePomModules(pom: string, directory: string): string[] {
  const matches = [
    ...pom.replace(/<!--[\s\S]*?-->/g, "").matchAll(/<(?:module|subproject)>\s*([^<]+?)\s*<\//g),
  ];
  return matches.map(([, name = ""]) => joinPath(directory, name.replace(/\/?[^/]*\.xml$/, "")));
}
