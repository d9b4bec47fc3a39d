// Reads the scripts that GitHub Actions and GitLab CI run, and whether their failure blocks a
// change.
import type { Tree } from "../../../git/tree.ts";
import { readSettings } from "../../../syntax/settings/read.ts";
import { type Setting, selectSettings } from "../../../syntax/settings/setting.ts";
import { joinPath } from "../../../system/files.ts";
import { findBlockingFilter, isNeverTrue } from "./github-conditions.ts";

export interface CiScript {
  path: string;
  line: number;
  /** A shell script, or `uses NAME` for an action, a reusable workflow or an included file. */
  text: string;
  shellOptions: string[];
  /** The setting that disables the script or ignores its failure. */
  exemption: (Setting & { path?: string }) | undefined;
  /** False if the script runs only after a merge. */
  runsBeforeMerge: boolean;
}

const ALWAYS_TRUE = /^(?:\$\{\{\s*)?true(?:\s*\}\})?$/i;
const MAX_EXTENDS_DEPTH = 5;

const findSetting = (
  settings: Setting[],
  key: string,
  pattern: Pick<RegExp, "test">,
): Setting | undefined => {
  const setting = settings.findLast(({ keys }) => keys.join(".") === key);
  return setting && pattern.test(setting.value) ? setting : undefined;
};

const listChildren = (settings: Setting[]): [string, Setting[]][] =>
  [...Map.groupBy(settings, ({ keys }) => keys[0])].flatMap(([key, group]) =>
    key === undefined ? [] : [[key, selectSettings(group, key)]],
  );

/** An action or a reusable workflow has the triggers and the exemption of its `caller`. */
function readGithubScripts(tree: Tree, path: string, caller?: CiScript): CiScript[] {
  const settings = readSettings(tree, path);
  const triggers = selectSettings(settings, "on");
  const declaredEvents = new Set(
    triggers.map(({ keys: [key = "0"], value }) => (/^\d+$/.test(key) ? value : key)),
  );
  const blockingFilters = [...declaredEvents].flatMap(
    (event) => findBlockingFilter(tree, triggers, event) ?? [],
  );
  const events = [...declaredEvents].filter(
    (event) => !blockingFilters.some(({ keys }) => keys[1] === event),
  );
  const isAction = !path.startsWith(".github/workflows/");
  const pushFilters = selectSettings(triggers, "push").filter(({ keys }) =>
    /^(?:branches|tags)$/.test(keys[0] ?? ""),
  );
  const runsBeforeMerge = caller
    ? caller.runsBeforeMerge
    : events.some((event) => /^(?:pull_request|merge_group)/.test(event)) ||
      (events.includes("push") &&
        (pushFilters.length === 0 || pushFilters.some(({ value }) => /^\*+$/.test(value))));
  const manualTrigger =
    caller || runsBeforeMerge || events.includes("push")
      ? undefined
      : (blockingFilters[0] ?? {
          keys: ["on"],
          value: events.filter(Boolean).join(", "),
          line: triggers[0]?.line ?? 1,
        });
  const findExemption = (node: Setting[]): Setting | undefined =>
    findSetting(node, "continue-on-error", ALWAYS_TRUE) ??
    findSetting(node, "if", { test: isNeverTrue });
  const jobs = isAction
    ? [selectSettings(settings, "runs")]
    : listChildren(selectSettings(settings, "jobs")).map(([, job]) => job);
  return jobs.flatMap((job) =>
    [job, ...listChildren(selectSettings(job, "steps")).map(([, step]) => step)].flatMap((step) => {
      const hasPipefail =
        findSetting(step, "shell", /^bash$|pipefail/) ??
        findSetting([...settings, ...job], "defaults.run.shell", /^bash$|pipefail/);
      return step
        .filter(
          ({ keys, value }) =>
            value && /^(?:run|uses|with\.(?:run|command|script))$/.test(keys.join(".")),
        )
        .map(({ keys, value, line }) => ({
          path,
          line,
          text: keys[0] === "uses" ? `uses ${value.replace(/@.*/, "")}` : expandMatrix(value, job),
          shellOptions: hasPipefail ? ["errexit", "pipefail"] : ["errexit"],
          exemption:
            findExemption(step) ?? findExemption(job) ?? manualTrigger ?? caller?.exemption,
          runsBeforeMerge,
        }));
    }),
  );
}

/** Replaces each expression in `script` with a matrix value, preferring one that names tests. */
function expandMatrix(script: string, job: Setting[]): string {
  return script.replace(/\$\{\{\s*(.*?)\s*\}\}/g, (_, expression: string) => {
    const name = /^matrix\.([\w-]+)$/.exec(expression)?.[1] ?? "";
    const values = selectSettings(job, "strategy", "matrix").filter(({ keys }) =>
      keys.includes(name),
    );
    return values.find(({ value }) => /test/.test(value))?.value ?? "_";
  });
}

function readGitlabScripts(path: string, settings: Setting[]): CiScript[] {
  const jobs = new Map(listChildren(settings));
  const resolveJob = (job: Setting[], depth: number): Setting[] => {
    const inherited = selectSettings(job, "extends").flatMap(({ value }) =>
      depth < MAX_EXTENDS_DEPTH ? resolveJob(jobs.get(value) ?? [], depth + 1) : [],
    );
    return [...inherited.filter(({ keys }) => !job.some((own) => own.keys[0] === keys[0])), ...job];
  };
  const findExemption = (node: Setting[]): Setting | undefined =>
    findSetting(node, "allow_failure", ALWAYS_TRUE) ??
    findSetting(node, "when", /^(?:manual|never)$/);
  return [...jobs].flatMap(([name, ownSettings]) => {
    // A template in an included file may be extended from another file.
    if (name.startsWith(".") && path === ".gitlab-ci.yml") return [];
    const job = resolveJob(ownSettings, 0);
    const rules = listChildren(selectSettings(job, "rules")).map(([, rule]) => rule);
    const ruleExemptions = rules.map(findExemption);
    const isFirstRuleUnconditional = rules[0]?.every(({ keys }) =>
      /^(?:when|allow_failure)$/.test(keys[0] ?? ""),
    );
    const exemption =
      findExemption(job) ??
      (isFirstRuleUnconditional || ruleExemptions.every(Boolean) ? ruleExemptions[0] : undefined);
    const lines = (name === "include" ? job : selectSettings(job, "script")).filter(
      ({ value }) => value,
    );
    const text = lines
      .map(({ value }) => (name === "include" ? `uses workflows/${value}` : value))
      .join("\n");
    const shellOptions = ["errexit", "pipefail"];
    return lines
      .slice(0, 1)
      .map(({ line }) => ({ path, line, text, shellOptions, exemption, runsBeforeMerge: true }));
  });
}

/** Includes the scripts of the local actions and workflows that the file at `path` calls. */
export function readCiScripts(tree: Tree, path: string, callers: CiScript[] = []): CiScript[] {
  if (!path.startsWith(".github/") && callers.length === 0)
    return readGitlabScripts(path, readSettings(tree, path));
  if (callers.some((caller) => caller.path === path)) return [];
  return readGithubScripts(tree, path, callers.at(-1)).flatMap((script) => {
    const target = /^uses \.\/(.*)/.exec(script.text)?.[1];
    if (target === undefined) return script;
    const callee = [joinPath(target, "action.yml"), joinPath(target, "action.yaml"), target].find(
      (file) => tree.has(file),
    );
    const caller = { ...script, exemption: script.exemption && { path, ...script.exemption } };
    return callee ? readCiScripts(tree, callee, [...callers, caller]) : [];
  });
}
