// Reads the quality options of one file as comparable levels.
import type { Tree } from "../../../git/tree.ts";
import type { QualityOption, QualityRules } from "../../../runners/quality-rules.ts";
import { readSettings } from "../../../syntax/settings/read.ts";
import { readNormalizedText } from "../../../syntax/settings/setting.ts";

export interface OptionValue {
  option: QualityOption;
  /** "" if the value covers every part of the check. */
  variant: string;
  level: number;
  path: string;
  line: number;
  key: string;
  value: string;
  isFlag: boolean;
  /** True if the value applies only to its own file, and so overrides no other. */
  isResolved: boolean;
}

const COMMENT = /<!--[\s\S]*?-->|(?:^|[ \t])(?:#(?!!\[)|\/\/ ).*|^[ \t]*;.*/gm;

function readFlags(tree: Tree, path: string, flags: QualityOption[]): OptionValue[] {
  const text = readNormalizedText(tree, path).replace(COMMENT, (comment) =>
    comment.replace(/.+/g, ""),
  );
  const lines = text.split("\n");
  // A continued command is read as one line, at its first.
  for (let index = lines.length - 2; index >= 0; index--)
    if (lines[index]?.endsWith("\\"))
      lines.splice(index, 2, `${lines[index]?.slice(0, -1)}${lines[index + 1]}`, "");
  return flags.flatMap((option) => {
    const pattern = new RegExp(option.pattern, "g");
    return lines.flatMap((line, index) =>
      [...line.matchAll(pattern)].map(
        ({ 0: match, groups: { variant = "", value = "" } = {} }) => ({
          option,
          variant: variant.toLowerCase(),
          level: option.toLevel(value),
          path,
          line: index + 1,
          key: match.slice(0, match.length - value.length).replace(/[=\s"',]+$/, ""),
          value: value || "set",
          isFlag: true,
          isResolved: false,
        }),
      ),
    );
  });
}

export function readOptions(
  tree: Tree,
  path: string,
  { configs, flags }: QualityRules,
): OptionValue[] {
  if (!tree.has(path)) return [];
  const values = configs
    .filter((config) => config.path.test(path))
    .flatMap(({ options, resolve }) =>
      (resolve?.(tree, path, readSettings) ?? readSettings(tree, path)).flatMap(
        ({ keys, value, line }) => {
          const key = keys.join(".");
          const option = options.find(({ pattern }) => pattern.test(key));
          if (!option || option.requires?.test(tree.readText(path) ?? "") === false) return [];
          const variant = option.pattern.exec(key)?.groups?.variant?.toLowerCase() ?? "";
          const level = option.toLevel(value);
          return {
            option,
            variant,
            level,
            path,
            line,
            key,
            value,
            isFlag: false,
            isResolved: Boolean(resolve),
          };
        },
      ),
    );
  return [...values, ...readFlags(tree, path, flags)];
}
