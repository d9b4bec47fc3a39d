// The type check and lint of a JavaScript project.
import { getNestedString, parseObjectOrEmpty } from "../../system/schema.ts";
import type { StaticCheckRules } from "../toolchain.ts";

const TYPECHECK_SCRIPTS = ["typecheck", "type-check", "check-types", "test:types"];

export const staticChecks: StaticCheckRules = {
  // Returns a script's text and not its name, so that an agent cannot pass it by editing it.
  detect(project, findTool) {
    const manifest = parseObjectOrEmpty(project.readText("package.json"));
    const getScript = (name: string) => getNestedString(manifest, "scripts", name);
    return {
      typecheck:
        TYPECHECK_SCRIPTS.map(getScript).find(Boolean) ??
        (project.has("tsconfig.json") && findTool("tsc", "--noEmit")),
      lint: getScript("lint"),
    };
  },
  configName: /^(\.?eslint[\w.-]*|biome\.jsonc?|tsconfig[\w.-]*\.json)$/,
  extractSettings(path, text) {
    const { scripts, eslintConfig } = parseObjectOrEmpty(
      path.endsWith("package.json") ? text : "{}",
    );
    const checkScripts = Object.entries(scripts ?? {}).filter(([name]) =>
      [...TYPECHECK_SCRIPTS, "lint"].some((prefix) => name.startsWith(prefix)),
    );
    return [checkScripts, eslintConfig];
  },
  interpreter: /^(node|bun|tsx)$/,
};
