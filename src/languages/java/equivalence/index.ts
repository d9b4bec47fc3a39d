// Describes a Java file to the equivalence proof.

import { SourceEditor } from "../../../syntax/equivalence/editor.ts";
import { findStringMentions, OtherFiles } from "../../../syntax/equivalence/other-files.ts";
import type { Declaration, EquivalenceRules } from "../../../syntax/equivalence/rules.ts";
import {
  bindScopedNames,
  createLazyBinding,
  type NameRole,
  type ScopedName,
} from "../../../syntax/equivalence/scoped-names.ts";
import { containsIndex, type Span, type TokenList } from "../../../syntax/token-list.ts";
import { type ClassMember, findClassMembers, hasSupertypes } from "./classes.ts";
import { findLocalNames, isInSwitchBlock } from "./locals.ts";
import { eraseOptionalSyntax, eraseSourceAnnotations } from "./style.ts";

/** The runtime or a library looks these up by name, or every class inherits them. */
const RESERVED_MEMBER =
  /^(?:serialVersionUID|serialPersistentFields|(?:read|write)Object|readObjectNoData|readResolve|writeReplace|main|wait|notify(?:All)?|equals|hashCode|toString|clone|finalize|getClass)$/;
/** Lombok generates an accessor only if the class does not declare it. */
const ACCESSOR = /^(?:get|set|is)[A-Z]/;
const REFLECTION = /\bgetDeclared(?:Method|Field|Classe)s\b|\bnative\b/;
const SCOPED_DIRECTIVE = /^\/\/\s*(?:NOPMD\b|NOSONAR\b|noinspection (?!ALL\b)\w)/;

function findImports(tokens: TokenList): (Span & { name: string; origin: string })[] {
  return tokens.findOccurrences("import").map((from) => {
    const to = tokens.skipUntil(from, ";") + 1;
    const origin = tokens.joinText({ from: from + 1, to: to - 1 }, " ").replaceAll(" . ", ".");
    return { from, to, name: tokens.getText(to - 2), origin };
  });
}

const isQualified = (tokens: TokenList, index: number): boolean =>
  /^(?:\.|::|@)$/.test(tokens.getText(index - 1));

class JavaFile extends SourceEditor {
  readonly members = findClassMembers(this.tokens);
  readonly #otherFiles = new OtherFiles(this.source, (path) =>
    /\.(?:java|kt|groovy|f?xml)$/.test(path),
  );

  /** A framework can find an annotated member, and read its name and those of its parameters. */
  isAnnotated({ span, nameIndex, kind, body }: ClassMember): boolean {
    const to = kind === "method" ? this.tokens.getNext(body.from) : nameIndex;
    return this.tokens.some(
      { from: span.from, to },
      (text, index) => text === "@" && !this.isErased(index),
    );
  }

  isInAnnotatedClass({ enclosingTypes }: ClassMember): boolean {
    return enclosingTypes.some(({ annotations }) =>
      annotations.some(({ span }) => !this.isErased(span.from)),
    );
  }

  /**
   * Whether only the identifiers of this file refer to `member`. Instance fields are serialized.
   */
  isPrivate(member: ClassMember): boolean {
    const { kind, name, words, owner, body } = member;
    const isConstant =
      words.includes("static") && words.includes("final") && !this.tokens.hasTopLevel(body, ",");
    const isInString = new RegExp(`["#]${RegExp.escape(name)}["(]`);
    return (
      words.includes("private") &&
      (kind === "method" ? name !== owner?.name : kind === "field" && isConstant) &&
      !RESERVED_MEMBER.test(name) &&
      !(ACCESSOR.test(name) && this.source.text.includes("lombok")) &&
      !this.isAnnotated(member) &&
      !REFLECTION.test(this.source.text) &&
      findStringMentions(this.tokens, name).length === 0 &&
      !this.#otherFiles.findMentions(name).some((text) => isInString.test(text))
    );
  }
}

function declareImports(file: JavaFile): void {
  const imports = findImports(file.tokens);
  const end = imports.at(-1)?.to ?? 0;
  const isUse = (index: number): boolean => index >= end && file.tokens.getText(index - 1) !== ".";
  const declarations = imports.map(({ from, to, name, origin }): Declaration => {
    const isSingle = name !== "*" && !origin.startsWith("module ");
    if (isSingle) file.bindImport(name, origin, file.tokens.findOccurrences(name).filter(isUse));
    file.replacements.set(from, [origin.replaceAll(/\W/g, "$")]);
    for (let index = from + 1; index < to - 2; index++) file.replacements.set(index, []);
    return { from, to, name, signature: origin, isImport: true, isRemovable: () => isSingle };
  });
  file.declareRuns(declarations);
}

/** Fields never move: their order decides that of initialization and of serialization. */
function declareMembers(file: JavaFile): void {
  const { tokens } = file;
  for (const member of file.members) {
    const { kind, name, span, body, owner } = member;
    const isMethod = kind === "method";
    const isLiteral = (): boolean =>
      !tokens.some(
        body,
        (text, index) => !tokens.isLiteral(index) && !/^(?:[-=;]|true|false|null)$/.test(text),
      );
    const parameterTypes = (isMethod ? tokens.getItems(body.from) : []).map(({ from, to }) =>
      tokens.joinText({ from, to: to - 1 }).replace(/^final/, ""),
    );
    const isMovable =
      kind !== "field" && !file.isAnnotated(member) && !file.isInAnnotatedClass(member);
    const anchor = owner?.words.includes("enum")
      ? tokens.findIndex(owner.body, ";") + 1
      : owner?.body.from;
    file.declarations.push({
      ...span,
      name,
      signature: parameterTypes.join(),
      anchor: isMovable ? anchor : undefined,
      isRemovable: () => (isMethod || isLiteral()) && file.isPrivate(member),
    });
  }
}

/** Whether `index` is directly in the class `member` belongs to, so nothing inherited hides it. */
const isInOwnClass = (
  file: JavaFile,
  member: ClassMember,
  index: number,
  classBodies: Span[],
): boolean =>
  !classBodies.some((body) => containsIndex(body, index)) &&
  file.members.findLast(({ kind, body }) => kind === "type" && containsIndex(body, index))?.body ===
    member.owner?.body;

/** A new name must not overload an inherited method, so the class must have no supertypes. */
function bindPrivateMembers(file: JavaFile, classBodies: Span[]): void {
  const { tokens } = file;
  const candidates = file.members.filter(({ kind }) => kind !== "type");
  for (const [name, members] of Map.groupBy(candidates, (member) => member.name)) {
    const [member] = members;
    if (!member?.owner || !members.some(({ words }) => words.includes("private"))) continue;
    const { kind, owner } = member;
    const isReference = (index: number): boolean => {
      const isCall = tokens.getText(index + 1) === "(" || tokens.getText(index - 1) === "::";
      const isOwn =
        !isQualified(tokens, index) ||
        ([owner.name, "this"].includes(tokens.getText(index - 2)) &&
          !isQualified(tokens, index - 2));
      return (
        isOwn &&
        isCall === (kind === "method") &&
        !/^(?:new|case|@)$/.test(tokens.getText(index - 1)) &&
        tokens.getText(index + 1) !== "->" &&
        !file.bindings.has(index) &&
        isInOwnClass(file, member, index, classBodies)
      );
    };
    const indexes = tokens.findOccurrences(name);
    const isResolved = (kind === "field" || !hasSupertypes(owner)) && indexes.every(isReference);
    const binding = createLazyBinding(
      name,
      () => isResolved && members.every((other) => file.isPrivate(other)),
    );
    for (const index of indexes) file.bindings.getOrInsert(index, binding);
  }
}

function bindNames(file: JavaFile): void {
  const { tokens } = file;
  const names: ScopedName[] = [];
  const classBodies: Span[] = [];
  for (const member of file.members) {
    if (member.kind === "type") continue;
    // With `-parameters`, frameworks read the names in constructors, handlers and their overrides.
    const hasPrivateParameters =
      member.name !== member.owner?.name &&
      !file.isAnnotated(member) &&
      !file.isInAnnotatedClass(member);
    const locals = findLocalNames(file, member, hasPrivateParameters);
    names.push(...locals.names);
    classBodies.push(...locals.classBodies);
  }
  const getRole = (index: number): NameRole => {
    if (isQualified(tokens, index) || tokens.getText(index + 1) === "(") return "unrelated";
    const isLabel =
      isInSwitchBlock(tokens, index) && /^(?:case|,)$/.test(tokens.getText(index - 1));
    const isHidden = classBodies.some((body) => containsIndex(body, index));
    // A type can have the name of a variable.
    return isLabel || isHidden || !/^[\p{Ll}_]/u.test(tokens.getText(index))
      ? "unknown"
      : "variable";
  };
  bindScopedNames(file, names, { getRole });
  bindPrivateMembers(file, classBodies);
}

export const javaEquivalenceRules: EquivalenceRules = {
  normalize(source) {
    const file = new JavaFile(source);
    eraseSourceAnnotations(
      file,
      new Map(findImports(file.tokens).map(({ name, origin }) => [name, origin])),
    );
    eraseOptionalSyntax(file);
    bindNames(file);
    declareImports(file);
    declareMembers(file);
    return file.apply();
  },
  isScopedDirective: (comment) => SCOPED_DIRECTIVE.test(comment),
};
