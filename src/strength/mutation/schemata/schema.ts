// One build with many mutants: which mutants it has, its tree, and which of them break it.
import type { Tree } from "../../../git/tree.ts";
import {
  type LineOrigin,
  type MutantSwitch,
  SchemaWriter,
  type SwitchSite,
} from "../../../languages/mutant-schema.ts";
import { parseSourceStructure } from "../../../languages/structure.ts";
import { countNewlines } from "../../../syntax/lines.ts";
import type { CodeSymbol } from "../../../syntax/types.ts";
import type { SourceText } from "../../source.ts";
import type { MutantCandidate } from "../plan.ts";

/** The characters that a build may add. The limit for a function keeps a JVM method under 64 KB. */
const MAX_ADDED_LENGTH = { build: 4_000_000, function: 250_000 };
const SWITCH_LENGTH = 60;
const POSITION = /([^\s:()"']+):(\d+)/g;

interface ParsedSource {
  writer: SchemaWriter | undefined;
  getFunction(line: number): CodeSymbol | undefined;
}

const parsedSources = new WeakMap<SourceText, ParsedSource>();

const parseSource = (source: SourceText): ParsedSource =>
  parsedSources.getOrInsertComputed(source, ({ file, text }) => {
    const structure = parseSourceStructure(file, text);
    return {
      writer: SchemaWriter.open(file, text),
      getFunction: (line) => structure?.getSymbol(line),
    };
  });

const getFunction = ({ source, line }: MutantCandidate): CodeSymbol | undefined =>
  parseSource(source).getFunction(line);

export const findSwitchSite = (candidate: MutantCandidate): SwitchSite | undefined =>
  parseSource(candidate.source).writer?.findSite(candidate);

export interface BuildErrorCauses {
  invalid: MutantCandidate[];
  /** The errors may be caused by the switches of these mutants, and not by the mutants. */
  unswitchable: MutantCandidate[];
}

export class Schema {
  /** For each mutant, its id and the id that its switch logs. */
  readonly ids = new Map<MutantCandidate, { id: number; switchId: number }>();
  readonly #switches = new Map<SourceText, MutantSwitch<MutantCandidate>[]>();
  readonly #origins = new Map<
    SourceText,
    (line: number) => LineOrigin<MutantCandidate> | undefined
  >();

  /** Takes as many of `candidates` as fit, in order. Each must have a switch site. */
  constructor(candidates: MutantCandidate[]) {
    const lengths = new Map<CodeSymbol | undefined, number>();
    let totalLength = 0;
    const included = candidates.filter((candidate, index) => {
      const { start, end } = findSwitchSite(candidate) as SwitchSite;
      const [symbol, length] = [getFunction(candidate), end - start + SWITCH_LENGTH];
      const functionLength = symbol ? (lengths.get(symbol) ?? 0) + length : 0;
      const isTooLarge =
        functionLength > MAX_ADDED_LENGTH.function || totalLength + length > MAX_ADDED_LENGTH.build;
      if (isTooLarge && index > 0) return false;
      lengths.set(symbol, functionLength);
      totalLength += length;
      return true;
    });
    for (const [site, mutants] of Map.groupBy(
      included,
      (mutant) => findSwitchSite(mutant) as SwitchSite,
    )) {
      const firstId = this.ids.size + 1;
      for (const [index, mutant] of mutants.entries())
        this.ids.set(mutant, { id: firstId + index, switchId: firstId });
      const { source } = mutants[0] as MutantCandidate;
      this.#switches.getOrInsert(source, []).push({ site, mutants, firstId });
    }
  }

  /** An id that selects no mutant, so that a test cannot tell a control run by the selector. */
  get unusedId(): number {
    return this.ids.size + 1;
  }

  createTree(head: Tree, paths: { log: string; selector: string }): Tree {
    return head.withChanges(
      [...this.#switches].map(([source, switches]) => {
        const writer = parseSource(source).writer as SchemaWriter;
        const { text, getOrigin } = writer.formatSchema(switches, paths);
        this.#origins.set(source, getOrigin);
        return [source.file, source.withText(text)];
      }),
    );
  }

  /** Without an enclosing switch, the suspects are the mutants of the function. */
  #findSuspects(source: SourceText, { enclosingSwitch, offset }: LineOrigin<MutantCandidate>) {
    if (enclosingSwitch) return enclosingSwitch.mutants;
    const symbol = parseSource(source).getFunction(countNewlines(source.text.slice(0, offset)) + 1);
    return [...this.ids.keys()].filter((mutant) => symbol && getFunction(mutant) === symbol);
  }

  /** `messages` are the compiler's, with project paths, for a tree from `createTree`. */
  explainBuildErrors(messages: string[]): BuildErrorCauses {
    const positions = messages.flatMap((message) => [...message.matchAll(POSITION)]);
    const errors = positions.flatMap(([, reportedPath = "", line]) =>
      [...this.#origins].flatMap(([source, getOrigin]) => {
        const isSameFile = reportedPath.replaceAll("\\", "/") === source.file;
        const origin = isSameFile ? getOrigin(Number(line)) : undefined;
        return origin ? { source, origin } : [];
      }),
    );
    const causes: BuildErrorCauses = { invalid: [], unswitchable: [] };
    for (const fileErrors of Map.groupBy(errors, ({ source }) => source).values()) {
      const inCopies = fileErrors.flatMap(({ origin }) => origin.mutant ?? []);
      const others = fileErrors.filter(({ origin }) => !origin.mutant);
      const suspects = others.flatMap(({ source, origin }) => this.#findSuspects(source, origin));
      // An error outside the copies may have caused those in them, which the next build shows.
      if (others.length === 0) causes.invalid.push(...inCopies);
      else causes.unswitchable.push(...(suspects.length > 0 ? suspects : inCopies));
    }
    if (causes.invalid.length + causes.unswitchable.length > 0) return causes;
    // A field that is no longer a constant causes errors wherever it is used.
    return {
      invalid: [],
      unswitchable: [...this.ids.keys()].filter((mutant) => !getFunction(mutant)),
    };
  }
}
