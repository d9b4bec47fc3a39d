// Lists the commands of a project's CI that run tests.
import type { Tree } from "../../../git/tree.ts";
import { isShellLineFailing } from "../../../languages/shell/exit-status.ts";
import { parseShell } from "../../../languages/shell/parser.ts";
import type { QualityRules } from "../../../runners/quality-rules.ts";
import { stripHashComment } from "../../../syntax/settings/setting.ts";
import { splitShellCommands } from "../../../system/shell.ts";
import { type CiScript, readCiScripts } from "./ci-jobs.ts";
import { listRecipeLines, ROOT_MAKEFILE } from "./makefile.ts";
import { CI_PATH, COMMON_RULES } from "./scope.ts";

export interface CiStep {
  path: string;
  line: number;
  command: string;
  /** Undefined for a script or workflow that is not read, and may run any tests. */
  rules: QualityRules | undefined;
  /** Equal for equivalent commands, such as one script under two package managers. */
  name: string;
  /** False if `command` only may run tests. */
  runsTests: boolean;
  /** Why a failure of `command` does not fail CI. */
  exemption: { path: string; line: number; text: string } | undefined;
  /** True if `command` has an argument such as `-DskipTests`. */
  hasSkipArgument: boolean;
  runsBeforeMerge: boolean;
}

export const NEVER_RUNS_TESTS =
  /^(?:echo|printf|true|:|exit|cd|export|which|mkdir|rm|cp|mv|cat|git|test|\[+)(?: |$)/;
const INSTALLS_TOOL = / (?:install|add|i|--version)(?: |$)/;
const INDIRECT_COMMAND =
  /^(?:(?:ba)?sh \S|\.?[\w./-]*\/[\w.-]+(?: |$)|(?:make|just|task|mise|mage|bazel\w*|nix|docker|docker-compose)(?: |$)|\S+ (?:run )?(?:ci|check|verify|validate|all)\S*$(?<!npm ci)|uses (?!\.\/)\S*(?:workflows\/|test))/;
export const TEST_WORD = /(?<![a-z])tests?(?![a-z])/i;
const MAX_MAKE_DEPTH = 4;

function classifyCommand(
  argv: string[],
  ruleSets: QualityRules[],
): Pick<CiStep, "rules" | "name" | "runsTests"> | undefined {
  const command = argv.join(" ").replace(/^(?:(?:\w+=\S*|if|then|else|do|!|time|sudo) )+/, "");
  if (NEVER_RUNS_TESTS.test(command)) return undefined;
  if (/^uses [^./]+\/rgr(?:\/|$)/.test(command))
    return { rules: COMMON_RULES, name: "test", runsTests: true };
  const rules = ruleSets.find(({ testCommand }) => testCommand?.test(command));
  // A build tool's own `install` goal may run tests.
  if (INSTALLS_TOOL.test(command.replace(rules?.testCommand ?? "", ""))) return undefined;
  if (rules) {
    const script = rules.testCommand?.exec(command)?.groups?.script ?? "t";
    return { rules, name: script === "t" ? "test" : script, runsTests: true };
  }
  const isTestAction =
    command.startsWith("uses ") && ruleSets.some(({ testAction }) => testAction?.test(command));
  if (!isTestAction && !INDIRECT_COMMAND.test(command)) return undefined;
  return {
    rules,
    name: command,
    runsTests: TEST_WORD.test(command) && !command.startsWith("uses "),
  };
}

function canFailScript({ text, shellOptions }: CiScript, argv: string[]): boolean {
  const isFailingCommand = (candidate: string[]): boolean =>
    argv.join(" ").endsWith(candidate.join(" "));
  const isParsed = parseShell(text).kind === "list";
  // Without a construct that can discard a status, the shell's approximation is not needed.
  if (!isParsed || !/\||\bset \+|\bexit 0|; *(?:true|:)|&\s*$|\bif\b/m.test(text)) return true;
  if (/\$\(|`|PIPESTATUS|GITHUB_(?:ENV|OUTPUT)/.test(text) && !/\|\| *(?:true|:)/.test(text))
    return true;
  let isReached = false;
  const canFail = [true, false].some((conditionResult) =>
    isShellLineFailing(
      text,
      {
        conditionResult,
        isFailingCommand: (candidate) => {
          isReached ||= isFailingCommand(candidate);
          return isFailingCommand(candidate);
        },
      },
      shellOptions,
    ),
  );
  return canFail || (!isReached && !/^exit 0|^(?:true|:) *\|\||^if false/m.test(text));
}

function listScriptSteps(
  tree: Tree,
  script: CiScript,
  ruleSets: QualityRules[],
  inherited: CiStep["exemption"],
  depth: number,
): CiStep[] {
  const { path, runsBeforeMerge } = script;
  const text = script.text.replace(/\\\n/g, " ");
  return text.split("\n").flatMap((lineText, index) =>
    splitShellCommands(stripHashComment(lineText)).flatMap((argv): CiStep[] => {
      const kind = classifyCommand(argv, ruleSets);
      if (!kind) return [];
      const line = script.line + index;
      const hasSkipArgument = argv.some((argument) => kind.rules?.skipArgument?.test(argument));
      const isIgnored = hasSkipArgument || !canFailScript({ ...script, text }, argv);
      const exemption =
        inherited ?? (isIgnored ? { path, line, text: lineText.trim() } : undefined);
      const step = {
        ...kind,
        path,
        line,
        command: argv.join(" "),
        exemption,
        hasSkipArgument,
        runsBeforeMerge,
      };
      const isRootMake =
        argv[0] === "make" &&
        depth < MAX_MAKE_DEPTH &&
        !argv.some((argument) => /^-[Cf]/.test(argument));
      const recipes = isRootMake
        ? argv
            .slice(1)
            .map((target) => listRecipeLines(tree, target))
            .filter((recipe) => recipe !== undefined)
        : [];
      const recipeSteps = recipes.flat().flatMap(({ ignoresFailure, ...recipe }) => {
        const location = { ...recipe, path: ROOT_MAKEFILE };
        const prefixExemption = ignoresFailure
          ? { ...location, text: `-${recipe.text}` }
          : undefined;
        return listScriptSteps(
          tree,
          { ...script, ...location, shellOptions: [] },
          ruleSets,
          exemption ?? prefixExemption,
          depth + 1,
        );
      });
      const isEmpty =
        recipes.length > 0 && recipes.flat().every((recipe) => NEVER_RUNS_TESTS.test(recipe.text));
      return isEmpty || recipeSteps.some(({ runsTests }) => runsTests) ? recipeSteps : [step];
    }),
  );
}

/** Lists the steps of the shell script `text`, which is read from `path`. */
export function listShellSteps(
  tree: Tree,
  path: string,
  text: string,
  ruleSets: QualityRules[],
): CiStep[] {
  const script = {
    path,
    line: 1,
    text,
    shellOptions: ["errexit"],
    exemption: undefined,
    runsBeforeMerge: true,
  };
  return listScriptSteps(tree, script, ruleSets, undefined, 0);
}

export function listCiSteps(tree: Tree, ruleSets: QualityRules[]): CiStep[] {
  return tree
    .listPaths()
    .filter((path) => CI_PATH.test(path) && !path.startsWith(".github/actions/"))
    .flatMap((path) => readCiScripts(tree, path))
    .flatMap((script) => {
      const { path, exemption: setting } = script;
      const exemption = setting && {
        path: setting.path ?? path,
        line: setting.line,
        text: `${setting.keys.join(".")}: ${setting.value}`,
      };
      return listScriptSteps(tree, script, ruleSets, exemption, 0);
    });
}
