// Names a JVM test after its declaration, independently of the tool that reported it.

import type { TestResult } from "../report.ts";
import { joinTitles } from "../results.ts";
import { getFileStem, getSimpleName, type JvmClassIndex } from "./class-index.ts";

/** An inherited test is also reported as a test of the file that declares it. */
export function getJvmTestIds(
  classes: JvmClassIndex,
  file: string,
  className: string,
  reportedName: string,
): Omit<TestResult, "outcome">[] {
  // Only some tools list a method's parameters, and an object's hash code differs between runs.
  const title = reportedName
    .replace(/^([^([{]+)(?:\([^)]*\)|\{[^}]*\})(?=\[|$)/, "$1")
    .replace(/@[\da-f]{5,8}\b/g, "");
  const method = title.replace(/(?<=.)\[.*/s, "");
  const isRealName = classes.findDeclaringFiles(className).includes(file);
  const [topLevelName = "", ...nested] = isRealName
    ? className.split("$")
    : [getFileStem(file), ...classes.findEnclosingClasses(file, className, method)];
  const simpleName = getSimpleName(topLevelName);
  const findLine = (declaringFile: string): number | undefined =>
    classes.findMethodLine(declaringFile, nested, method);
  const line = findLine(file);
  const parent =
    line === undefined
      ? classes
          .findSupertypeFiles(file)
          .find((declaringFile) => findLine(declaringFile) !== undefined)
      : undefined;
  const qualifiedName = joinTitles([simpleName, ...nested, title]);
  return [
    {
      file,
      line,
      name: simpleName === getFileStem(file) ? joinTitles([...nested, title]) : qualifiedName,
    },
    ...(parent ? [{ file: parent, line: findLine(parent), name: qualifiedName }] : []),
  ];
}
