// Groups the options of a `cargo test` invocation by purpose.
import type { RunnerJob } from "../contract.ts";

export interface CargoArguments {
  /** Package selection: `--workspace`, `-p` and `--exclude`, each with its value. */
  packages: [option: string, value: string][];
  /** Target selection: `--lib`, `--test` and so on. */
  targets: [option: string, value: string][];
  /** Build options, such as features and profile. */
  build: string[];
  /** Arguments for the test binaries: test name filters, and in `harness` all others. */
  filters: string[];
  harness: string[];
}

export function parseCargoArguments({ invocation, root, checkout }: RunnerJob): CargoArguments {
  const parsed: CargoArguments = { packages: [], targets: [], build: [], filters: [], harness: [] };
  const remaining = [...invocation.options];
  let destination = parsed.build;
  for (let arg = remaining.shift(); arg !== undefined; arg = remaining.shift()) {
    const [, name = arg, inlineValue] = /^(--[^=]+(?==)|-[pFj](?=.))=?(.*)$/s.exec(arg) ?? [];
    const value =
      inlineValue ??
      (invocation.runner.options.valueOptions.includes(name) || name === "--skip"
        ? remaining.shift()
        : undefined);
    const optionArgs = value === undefined ? [name] : [name, value];
    if (arg === "--") destination = parsed.harness;
    else if (/^(-p|--(package|exclude|workspace|all))$/.test(name))
      parsed.packages.push([name, value ?? ""]);
    else if (/^--(lib|doc|all-targets|(bin|test|example)s?|bench(es)?)$/.test(name))
      parsed.targets.push([name, value ?? ""]);
    else if (!name.startsWith("-") || name === "--skip" || name === "--exact")
      parsed.filters.push(...optionArgs);
    // A scratch copy may combine one tree's manifest with another tree's lockfile.
    else if (root !== checkout && /^--(locked|frozen)$/.test(name))
      destination.push(...(name === "--frozen" ? ["--offline"] : []));
    else destination.push(...optionArgs);
  }
  return parsed;
}

export const flattenOptions = (options: [string, string][]): string[] =>
  options.flat().filter(Boolean);
