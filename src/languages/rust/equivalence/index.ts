// Describes a Rust file to the equivalence proof.

import { SourceEditor } from "../../../syntax/equivalence/editor.ts";
import { OtherFiles } from "../../../syntax/equivalence/other-files.ts";
import type { Declaration, EquivalenceRules } from "../../../syntax/equivalence/rules.ts";
import {
  bindScopedNames,
  listWords,
  type ScopedName,
} from "../../../syntax/equivalence/scoped-names.ts";
import { createLazy, memoizeByKey } from "../../../syntax/memoize.ts";
import { containsIndex } from "../../../syntax/token-list.ts";
import { isInDirectory } from "../../../system/files.ts";
import { findRustItems, getItemAncestry, isMacroCall, type RustItem } from "../items.ts";
import { findPackageRoot } from "../package-root.ts";
import { eraseAttributesAndLifetimes, isBuiltinAttribute } from "./attributes.ts";
import { findLocalNames, getRustRole, mayBeShorthand } from "./locals.ts";
import { readMacroCalls } from "./macros.ts";
import { findObsoleteCode } from "./obsolete-code.ts";
import { declareUses, findUseLeaves, getUseTree, type UseLeaf } from "./uses.ts";

/** A trait in scope changes method resolution without being named, so only these are removable. */
const STANDARD_TYPE =
  /^std::.*::(?:(?:Hash|BTree)(?:Map|Set)|VecDeque|BinaryHeap|Vec|String|Box|Cow|A?[Rr]c|Weak|Mutex|RwLock|(?:Ref|Unsafe|Once)?Cell|Path(?:Buf)?|File|Duration|Instant|Ordering|PhantomData|NonNull|Pin|Range|Formatter|ErrorKind|Atomic\w+|Os(?:Str|String))$/;
/** These are in scope without an import, or else the code does not compile. */
const PRELUDE_ITEM =
  /^std::(?:vec::Vec|string::(?:To)?String|boxed::Box|borrow::ToOwned|iter::(?:From|Into)?Iterator|convert::(?:Try)?(?:From|Into)|default::Default)$/;
/** These instructions of a build script only declare names for a lint. */
const LINT_INSTRUCTION = /^println!\("cargo::?rustc-check-cfg=[^"]*"\);$/;
const NUMERIC_CONSTANT = /^::(?:[iu](?:\d+|size)|f32|f64)::[A-Z_]+$/;
/** A custom derive can register its type. */
const CUSTOM_DERIVE =
  /derive\((?!(?:(?:Debug|Clone|Copy|Default|Hash|(?:Partial)?(?:Eq|Ord)),?)*\))/;
const NAMED_ITEM = /^(?:fn|struct|enum|const|static|type|trait)$/;

class RustFile extends SourceEditor {
  /** The items outside macros. */
  readonly items = findRustItems(this.tokens).filter(({ parent }) =>
    getItemAncestry(parent).every(({ keyword }) => keyword === "mod" || keyword === "impl"),
  );
  readonly uses = this.items
    .filter(({ keyword }) => keyword === "use")
    .flatMap((item) => findUseLeaves(this.tokens, getUseTree(item)));
  /** A glob import takes precedence over the prelude. That of a test module has no effect here. */
  readonly #hasGlobImport = this.items.some(
    (item) => item.keyword === "use" && !item.parent?.hasCfgTest && this.tokens.some(item, "*"),
  );
  readonly #root = findPackageRoot(this.source.files, this.source.path) ?? "";
  readonly otherFiles = new OtherFiles(
    this.source,
    (path) => path.endsWith(".rs") && isInDirectory(this.#root, path),
  );

  /** Whether a file of the package matches `pattern`, which contains `word`. */
  matches(word: string, pattern: RegExp): boolean {
    return [this.source.text, ...this.otherFiles.findMentions(word)].some((text) =>
      pattern.test(text),
    );
  }

  /** Whether no attribute macro can read `item`. */
  isPlain(item: RustItem): boolean {
    return getItemAncestry(item).every(({ attributes }) =>
      attributes.every((attribute) => isBuiltinAttribute(this.tokens, attribute)),
    );
  }

  /** Whether only the identifiers of this file refer to `item`. Child modules can see it too. */
  isPrivate(item: RustItem): boolean {
    const { tokens } = this;
    const { from, keyword, keywordIndex, name, parent } = item;
    const isTraitMember =
      parent?.keyword === "impl" &&
      tokens.hasTopLevel({ from: parent.keywordIndex, to: parent.body }, "for");
    return (
      NAMED_ITEM.test(keyword) &&
      !/^(?:main|_|mut)$/.test(name) &&
      !isTraitMember &&
      !tokens.hasTopLevel({ from, to: keywordIndex }, /^(?:pub|extern)$/) &&
      this.isPlain(item) &&
      !item.attributes.some((attribute) => CUSTOM_DERIVE.test(tokens.joinText(attribute))) &&
      !/\b(?:paste|concat_idents|include)!/.test(this.source.text) &&
      !this.otherFiles.mentions(name)
    );
  }

  isPreludeUse({ name, path }: UseLeaf): boolean {
    return PRELUDE_ITEM.test(path) && path.endsWith(`::${name}`) && !this.#hasGlobImport;
  }

  isRemovableUse({ name, path }: UseLeaf): boolean {
    if (!/^[A-Za-z]\w*$/.test(name)) return false;
    const original = RegExp.escape(path.replace(/.*::/, ""));
    const isDeclared = (keywords: string): boolean =>
      this.matches(
        path.replace(/.*::/, ""),
        new RegExp(String.raw`\b(?:${keywords}) ${original}\b`),
      );
    const isNotTrait =
      /::[a-z]\w*$/.test(path) ||
      STANDARD_TYPE.test(path) ||
      (/^(?:crate|super|self)::/.test(path) &&
        isDeclared("struct|enum|type|const|static") &&
        !isDeclared("trait"));
    // A child module or a macro can use the import without one of its own.
    const mayBorrow = new RegExp(
      String.raw`\b(?:super|crate)::(?:\*|${name}\b|\{[^;]*(?:\b${name}\b|\*))`,
    );
    return (
      isNotTrait &&
      !this.otherFiles
        .findMentions(name)
        .some((text) => mayBorrow.test(text) && !text.includes(`use ${path};`))
    );
  }
}

/** Macros are in scope only after their definition, so no item moves past one. */
function declareItems(file: RustFile): void {
  const { tokens } = file;
  for (const siblings of Map.groupBy(file.items, ({ parent }) => parent).values()) {
    const movable: Declaration[] = [];
    for (const item of siblings) {
      const { from, to, keyword, keywordIndex, body } = item;
      const isPlain = file.isPlain(item) && !isMacroCall(item);
      if (keyword === "use" && isPlain) {
        const leaves = findUseLeaves(tokens, getUseTree(item));
        const isPublic = tokens.hasTopLevel({ from, to: keywordIndex }, "pub");
        const uses = declareUses(file, item, (leaf) => file.isRemovableUse(leaf));
        for (const [position, use] of uses.entries())
          if (!isPublic && file.isPreludeUse(leaves[position] as UseLeaf))
            file.erase(use, "imports");
          else movable.push(use);
        continue;
      }
      const header = tokens
        .slice({ from: keywordIndex, to: Math.max(body, keywordIndex) })
        .filter((_, offset) => !file.isErased(keywordIndex + offset));
      const name = keyword === "impl" ? header.map(({ text }) => text).join(" ") : item.name;
      const declaration = {
        from,
        to,
        name,
        signature: keyword,
        isRemovable: () => file.isPrivate(item),
      };
      const isMovable =
        isPlain && (NAMED_ITEM.test(keyword) || keyword === "impl" || keyword === "mod");
      (isMovable ? movable : file.declarations).push(declaration);
    }
    file.declareRuns(movable);
  }
}

/** A type is not renamable, because `Debug` and `type_name` print its name. */
function findPrivateNames(file: RustFile): ScopedName[] {
  return file.items
    .filter(({ keyword, parent }) => /^(?:fn|const|static)$/.test(keyword) && !parent)
    .filter(({ from, keywordIndex }) => !file.tokens.hasTopLevel({ from, to: keywordIndex }, "pub"))
    .map((item) => {
      const { tokens } = file;
      const index = item.keywordIndex + 1;
      const isSimpleUse = (other: number): boolean =>
        other === index ||
        (!/^(?:::|fn|const|static|mod|struct|enum|type)$/.test(tokens.getText(other - 1)) &&
          !file.items.some(
            (outer) =>
              /^(?:mod|use|enum|struct)$/.test(outer.keyword) &&
              containsIndex(outer, other) &&
              tokens.getText(tokens.getParent(other)) !== "[",
          ));
      const isPrivate = (): boolean =>
        tokens.findOccurrences(item.name).every(isSimpleUse) && file.isPrivate(item);
      return { index, scope: tokens.getInnerSpan(-1), isPrivate };
    });
}

function bindNames(file: RustFile): void {
  const { tokens, bindings } = file;
  const isImported = (name: string): boolean => file.uses.some((leaf) => leaf.name === name);
  const isRedefined = memoizeByKey(
    (name) =>
      isImported(name) || file.matches(name, new RegExp(`macro_rules! *${RegExp.escape(name)}\\b`)),
  );
  const { templates, opaqueSpans } = readMacroCalls(file, isRedefined);
  const isOpaque = (index: number): boolean =>
    opaqueSpans.some((span) => containsIndex(span, index));
  file.normalizeNumbers(isOpaque);
  // In a pattern, the name of a constant matches its value and binds nothing.
  const getItemNames = createLazy(
    () =>
      new Set(
        [file.source.text, ...file.otherFiles.texts].flatMap(
          (text) => text.match(/(?<=\b(?:const|static|struct|type) )[a-z_]\w*/g) ?? [],
        ),
      ),
  );
  const locals = file.items
    .filter(({ keyword, body }) => keyword === "fn" && body >= 0)
    .flatMap((item) => {
      const isPlain = file.isPlain(item);
      return findLocalNames(tokens, item).map((name) => {
        const text = tokens.getText(name.index);
        const isKnown = isPlain && !isOpaque(name.index) && !isImported(text);
        return {
          ...name,
          isRenamable: name.isRenamable && isKnown,
          isPrivate: () => !getItemNames().has(text),
        };
      });
    });
  bindScopedNames(file, [...findPrivateNames(file), ...locals], {
    getRole: (index) => (isOpaque(index) ? "unknown" : getRustRole(tokens, index)),
    templates,
    findUncertainWords: (index) => (isOpaque(index) ? listWords(tokens.getText(index)) : []),
  });
  for (const [index, binding] of bindings)
    if (mayBeShorthand(tokens, index) && !isOpaque(index))
      file.replacements.set(index, [binding.name, ":", binding]);
  for (const [name, leaves] of Map.groupBy(file.uses, (leaf) => leaf.name)) {
    if (leaves.every((leaf) => file.isPreludeUse(leaf))) continue;
    const isUse = (index: number): boolean => !/^(?:\.|::)$/.test(tokens.getText(index - 1));
    file.bindImport(
      name,
      leaves
        .map(({ path }) => path)
        .sort()
        .join(),
      tokens.findOccurrences(name).filter(isUse),
    );
  }
}

/** Erases the code that only rustdoc compiles, and the instructions that only a lint reads. */
function eraseToolingCode(file: RustFile): void {
  const { tokens } = file;
  for (const item of file.items)
    if (item.attributes.some((attribute) => tokens.joinText(attribute) === "cfg(doctest)"))
      file.erase(item, "doctest");
  for (const from of file.source.path.endsWith("build.rs")
    ? tokens.findOccurrences("println")
    : []) {
    const statement = { from, to: tokens.getNext(from + 2) + 1 };
    if (LINT_INSTRUCTION.test(tokens.joinText(statement))) file.erase(statement, "directive");
  }
}

/** `std::usize::MAX` is the older name of `usize::MAX`. */
function eraseNumericModules(file: RustFile): void {
  const { tokens } = file;
  for (const from of ["std", "core"].flatMap((name) => tokens.findOccurrences(name))) {
    const isConstant = NUMERIC_CONSTANT.test(tokens.joinText({ from: from + 1, to: from + 5 }));
    if (isConstant && !/^(?:::|use)$/.test(tokens.getText(from - 1)))
      file.erase({ from, to: from + 2 }, "style");
  }
}

/** A backslash at the end of a line skips the white space that follows it. */
function joinStringLines({ tokens, replacements }: RustFile): void {
  for (const [index, { kind, text }] of tokens.all.entries()) {
    // A format string with placeholders has been split already.
    if (kind !== "string" || !text.startsWith('"') || replacements.has(index)) continue;
    replacements.set(index, [text.replace(/\\\n[ \t\n]*|(\\.)/g, "$1")]);
  }
}

export const rustEquivalenceRules: EquivalenceRules = {
  normalize(source) {
    const file = new RustFile(source);
    eraseAttributesAndLifetimes(file);
    eraseToolingCode(file);
    eraseNumericModules(file);
    bindNames(file);
    joinStringLines(file);
    declareItems(file);
    return file.apply();
  },
  findObsoleteCode,
};
