// Generates mutants of Rust items and statements. A visit method returns the index after the tokens
// that it read.

import { getTokenSpan, type Mutator } from "../../syntax/mutation/collector.ts";
import type { Span } from "../../syntax/token-list.ts";
import { findOutsideGenerics, RustExpressionWalker } from "./expression-walker.ts";
import { findRustTestRegions } from "./regions.ts";

export const rustMutator: Mutator = {
  lineRules: {
    emptyStatement: "",
    formatDefaultValues: (value) => [`(if true { Default::default() } else { ${value} })`],
    trapStatement: "if true { panic!() } ",
    inertLine:
      /^(?:# (?:! )?\[ (?:(?:inline|cold|must_use|allow|expect|doc)\b.*|derive \((?: (?:Debug|Clone|Copy|Default|PartialEq|Eq|Hash|,))+ \) \])|mod \w+ ;)$/,
    lintLevel: /^# (?:! )?\[ (?:warn|deny|forbid) \([\w:, ]*(?:\) \])?$/,
    enumeration: /^(?:pub (?:\( \w+ \) )?)?enum /,
    neutralCalls:
      /^(?:clone|cloned|copied|collect|borrow|(?:into_)?iter|into|from|to_(?:owned|string|vec)|as_\w+)$/,
    modifiers: /^async$/,
    exportKeyword: "pub",
    numericTypes: /^(?:[iu](?:\d+|size)|f\d+)$/,
  },
  ignoredCalls:
    /(?:^|\.)(?:(?:trace|debug|info|warn|error|log|event|dbg|eprint(?:ln)?|(?:debug_)?assert\w*)!|with_capacity|reserve(?:_exact)?|shrink_to_fit)$/,
  messageCalls: /(?:^|\.)(?:expect|expect_err|context|with_context|Err|ok_or|ok_or_else|map_err)$/,
  collectMutations(collector) {
    for (const { start, end } of findRustTestRegions(collector.text)) {
      collector.tokens.all.forEach((candidate, index) => {
        if (start <= candidate.start && candidate.start < end)
          collector.suppressSpan(getTokenSpan(index));
      });
    }
    new RustStatementWalker(collector).visitBlock(-1);
  },
};

const RETURN_VALUES: [type: RegExp, values: string[]][] = [
  [/^bool$/, ["true", "false"]],
  [/^[iu](?:\d+|size)$/, ["0"]],
  [/^f\d+$/, ["0.0"]],
  [/^String$/, ["String::new()"]],
  [/^&(?:'\w+ )?str$/, ['""']],
  [/^Vec</, ["Vec::new()"]],
  [/^Option</, ["None"]],
  [/^(?:(?:\w+::)*Result<\(\)|(?:\w+::)*fmt::Result$)/, ["Ok(())"]],
];
const DIVERGES = /^(?:return|break|continue|panic|unreachable|todo|unimplemented|bail|exit|abort)$/;

class RustStatementWalker extends RustExpressionWalker {
  /** The index of the current function's opening brace. */
  private bodyIndex = -1;
  /** False at item level and in code that is evaluated at compile time. */
  private isRuntimeCode = false;

  protected visitBlockItem(span: Span): number {
    if (this.tokens.hasSequence(span.from, "#", "!")) return this.tokens.getNext(span.from + 2);
    return this.collector.runWithProbe(this.isRuntimeCode ? span.from : undefined, () =>
      this.visitWithAttributes(span),
    );
  }

  private visitWithAttributes({ from, to }: Span): number {
    const { tokens, collector } = this;
    let index = from;
    while (tokens.getText(index) === "#") index = tokens.getNext(index + 1);
    const end = this.visitItem({ from: index, to }) ?? this.visitStatement({ from: index, to });
    if (
      index > from &&
      /#\[(?:cfg\((?:all\()?)?test\b/.test(collector.getSource({ from, to: index }))
    )
      collector.suppressSpan({ from, to: end });
    return end;
  }

  private visitItem({ from, to }: Span): number | undefined {
    const { tokens } = this;
    let index = tokens.hasSequence(from, "pub", "(") ? tokens.getNext(from + 1) : from;
    while (
      /^(?:pub|async|unsafe|extern|default|const|".*")$/.test(tokens.getText(index)) &&
      /^(?:pub|async|unsafe|extern|const|fn|impl|trait|mod|static|type|use|struct|enum|union|".*")$/.test(
        tokens.getText(index + 1),
      )
    )
      index++;
    const word = tokens.getText(index);
    const isNamed = tokens.isWord(index + 1);
    if (word === "use" || word === "type") return tokens.findIndexOrEnd({ from, to }, ";") + 1;
    if (isNamed && /^(?:const|static)$/.test(word)) {
      const end = tokens.findIndexOrEnd({ from, to }, ";");
      this.runInContext(false, [], () =>
        this.visitExpression({
          from: findOutsideGenerics(tokens, { from, to: end }, /^=$/) + 1,
          to: end,
        }),
      );
      return end + 1;
    }
    if (
      !/^(?:fn|impl|trait|mod|struct|enum|extern|macro_rules|".*")$/.test(word) &&
      !(word === "union" && isNamed)
    )
      return undefined;
    if (word.startsWith('"') && index === from) return undefined;
    const open = findOutsideGenerics(tokens, { from: index, to }, /^[{;]$/);
    if (tokens.getText(open) === "{" && word === "fn") this.visitFunction({ from, to: open });
    else if (tokens.getText(open) === "{" && /^(?:impl|trait|mod)$/.test(word))
      this.runInContext(false, [], () => this.visitBlock(open));
    return tokens.getNext(open);
  }

  private visitFunction(header: Span): void {
    const { tokens, collector } = this;
    const arrow = findOutsideGenerics(tokens, header, /^(?:->|where)$/);
    const type =
      tokens.getText(arrow) === "->"
        ? collector.getSource({ from: arrow + 1, to: tokens.findIndexOrEnd(header, "where") })
        : "";
    const isConstant = tokens.findIndexOrEnd(header, "const") < tokens.findIndexOrEnd(header, "fn");
    const outer = this.bodyIndex;
    this.bodyIndex = header.to;
    this.runInContext(
      !isConstant,
      RETURN_VALUES.find(([pattern]) => pattern.test(type))?.[1] ?? [],
      () => this.visitBlock(header.to),
    );
    this.bodyIndex = outer;
  }

  private runInContext(isRuntimeCode: boolean, values: string[], walk: () => void): void {
    const outer = [this.isRuntimeCode, this.returnValues] as const;
    [this.isRuntimeCode, this.returnValues] = [isRuntimeCode, values];
    this.collector.runWithProbe(undefined, walk);
    [this.isRuntimeCode, this.returnValues] = outer;
  }

  private visitStatement({ from, to }: Span): number {
    const { tokens, collector } = this;
    const start =
      tokens.getText(from).startsWith("'") && tokens.getText(from + 1) === ":" ? from + 2 : from;
    if (/^(?:if|match|while|for|loop|unsafe|\{)$/.test(tokens.getText(start))) {
      const end = this.visitControlExpression({ from: start, to });
      return /^[.?]$/.test(tokens.getText(end))
        ? this.visitExpression({ from: end, to }, ";")
        : end;
    }
    const bangIndex = tokens.findIndexOrEnd({ from, to }, /^(?!::$)\W/);
    if (bangIndex > from && tokens.hasSequence(bangIndex, "!", "{"))
      return tokens.getNext(bangIndex + 1);
    const span = { from, to: tokens.findIndexOrEnd({ from, to }, ";") };
    this.visitExpression(span);
    const diverges = tokens.hasTopLevel(span, DIVERGES);
    if (span.to === to && tokens.getParent(from) === this.bodyIndex && !diverges)
      this.mutateReturn(span);
    // The statement is kept in an unreachable branch, because type inference may depend on it.
    else if (
      span.to < to &&
      span.to > from &&
      this.bodyIndex >= 0 &&
      tokens.getText(from) !== "let" &&
      !diverges
    ) {
      collector.addMutation(
        { from, to: span.to + 1 },
        `if false { ${collector.getSource(span)}; }`,
        "removal",
      );
    }
    return span.to + 1;
  }
}
