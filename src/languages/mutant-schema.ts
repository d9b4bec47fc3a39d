// Writes many mutants into one version of a file, from which one is selected at run time. Each
// mutant is a copy of the smallest region around it, in a conditional with the original.

import type { Instrumenter, SwitchRegion } from "../syntax/instrumenter.ts";
import { countNewlines } from "../syntax/lines.ts";
import type { Mutation, MutationCollector } from "../syntax/mutation/collector.ts";
import { getRuntimeName } from "./coverage-probes.ts";
import { collectMutations } from "./mutations.ts";
import { getLanguage } from "./registry.ts";

/** A region with the offsets of its text. */
export interface SwitchSite extends SwitchRegion {
  start: number;
  end: number;
}

export interface MutantSwitch<Mutant extends Mutation = Mutation> {
  site: SwitchSite;
  mutants: Mutant[];
  /** The id of the first mutant, which is logged when the switch is reached. The others follow. */
  firstId: number;
}

/** What a line of the schema belongs to. `offset` is at or before its offset in the original. */
export interface LineOrigin<Mutant extends Mutation = Mutation> {
  offset: number;
  enclosingSwitch?: MutantSwitch<Mutant>;
  mutant?: Mutant;
}

const countUnclosedBrackets = (code: string): number =>
  code.replace(/[^([{]/g, "").length - code.replace(/[^)\]}]/g, "").length;

export class SchemaWriter {
  readonly #text: string;
  readonly #name: string;
  readonly #instrumenter: Instrumenter;
  readonly #collector: MutationCollector;
  /** Sorted by start, with an outer site before those that it contains. */
  readonly #sites: SwitchSite[];

  private constructor(file: string, instrumenter: Instrumenter, collector: MutationCollector) {
    this.#text = collector.text;
    this.#name = getRuntimeName(file);
    this.#instrumenter = instrumenter;
    this.#collector = collector;
    this.#sites = instrumenter
      .findSwitchRegions(collector)
      .flatMap((region) => {
        const last = collector.tokens.all[region.to - 1];
        const start = collector.getStartOffset(region.from);
        return last && region.from < region.to
          ? { ...region, start, end: last.start + last.text.length }
          : [];
      })
      .sort((a, b) => a.start - b.start || b.end - a.end);
  }

  /** Returns undefined if the language of `file` has no switches. */
  static open(file: string, text: string): SchemaWriter | undefined {
    const instrumenter = getLanguage(file)?.loadInstrumenter?.();
    const collector = instrumenter && collectMutations(file, text)?.collector;
    return instrumenter && collector && new SchemaWriter(file, instrumenter, collector);
  }

  /** Returns undefined if `mutation` cannot be selected at run time. */
  findSite({ start, end, original, replacement }: Mutation): SwitchSite | undefined {
    const { functionWideSyntax } = this.#instrumenter;
    if (functionWideSyntax?.test(original) !== functionWideSyntax?.test(replacement))
      return undefined;
    // An unbalanced copy would cause errors in the other copies. A literal can contain any bracket.
    const isLiteral = /^\w*#*["'`/]/.test(original);
    const imbalance = countUnclosedBrackets(replacement);
    if (!isLiteral && imbalance !== 0 && imbalance !== countUnclosedBrackets(original))
      return undefined;
    return this.#sites.findLast((site) => site.start <= start && end <= site.end);
  }

  /** `getOrigin` takes a line number of the returned text. */
  formatSchema<Mutant extends Mutation>(
    switches: MutantSwitch<Mutant>[],
    paths: { log: string; selector: string },
  ): { text: string; getOrigin(line: number): LineOrigin<Mutant> | undefined } {
    const [source, name, instrumenter] = [this.#text, this.#name, this.#instrumenter];
    const queue = switches.toSorted(
      (a, b) => b.site.start - a.site.start || a.site.end - b.site.end,
    );
    const parts: string[] = [];
    const origins: LineOrigin<Mutant>[] = [{ offset: 0 }];

    const appendCode = (code: string, depth: number, origin: LineOrigin<Mutant>): void => {
      parts.push(depth > 0 ? (instrumenter.indentCode?.(code, depth) ?? code) : code);
      const isOriginal = source.startsWith(code, origin.offset);
      for (const { index } of code.matchAll(/\n/g))
        origins.push(isOriginal ? { ...origin, offset: origin.offset + index + 1 } : origin);
    };

    const appendSwitch = (current: MutantSwitch<Mutant>, outerDepth: number): void => {
      const { site, mutants, firstId } = current;
      const origin = { offset: site.start, enclosingSwitch: current };
      const lineBreak = `\n${site.linePrefix ?? ""}`;
      const callee =
        (instrumenter.getQualifier?.(this.#collector.tokens, site.from, name) ?? "") + name;
      /** Selects `mutants[from]` to `mutants[to - 1]` by bisection, or else runs `appendOther`. */
      const appendChoice = (from: number, to: number, depth: number, appendOther: () => void) => {
        const call = `${callee}(${firstId + from}, ${firstId + to - 1})`;
        const [prefix, separator, suffix] = site.formatSwitch(call);
        // A compiler reports the type error of a conditional expression on its first line.
        origins[origins.length - 1] = origin;
        appendCode(prefix, depth, origin);
        appendCopies(from, to, depth + 1);
        appendCode(separator, depth, origin);
        appendOther();
        appendCode(suffix, depth, origin);
      };
      const appendCopies = (from: number, to: number, depth: number): void => {
        const [mutant, middle] = [mutants[from] as Mutant, (from + to) >> 1];
        if (to - from === 1) {
          const copy =
            source.slice(site.start, mutant.start) +
            mutant.replacement +
            source.slice(mutant.end, site.end);
          appendCode(lineBreak + copy, depth, { ...origin, mutant });
          return;
        }
        appendCode(lineBreak, depth, origin);
        appendChoice(from, middle, depth, () => appendCopies(middle, to, depth + 1));
      };
      // The original comes last, so that it gets any error that is caused by the copying itself.
      appendChoice(0, mutants.length, outerDepth, () => {
        appendCode(lineBreak, outerDepth + 1, origin);
        appendRange(site.start, site.end, outerDepth + 1, current);
      });
    };

    const appendRange = (
      start: number,
      end: number,
      depth: number,
      enclosingSwitch?: MutantSwitch<Mutant>,
    ): void => {
      let offset = start;
      for (let next = queue.at(-1); next && next.site.start < end; next = queue.at(-1)) {
        queue.pop();
        appendCode(source.slice(offset, next.site.start), depth, { offset, enclosingSwitch });
        appendSwitch(next, depth);
        offset = next.site.end;
      }
      appendCode(source.slice(offset, end), depth, { offset, enclosingSwitch });
    };

    appendRange(0, source.length, 0);
    const body = parts.join("");
    const text = instrumenter.addRuntime(body, {
      name,
      log: JSON.stringify(paths.log),
      selector: JSON.stringify(paths.selector),
      highestId: switches.reduce(
        (id, { firstId, mutants }) => Math.max(id, firstId + mutants.length),
        0,
      ),
      runningFile: undefined,
    });
    const findFirstCallLine = (code: string): number =>
      countNewlines(code.slice(0, code.indexOf(`${name}(`)));
    const addedLineCount = findFirstCallLine(text) - findFirstCallLine(body);
    return { text, getOrigin: (line) => origins[line - 1 - addedLineCount] };
  }
}
