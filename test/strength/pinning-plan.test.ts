// Checks which mutants the refactor proof requires for an edit inside a line. No test is run.
import { expect, test } from "bun:test";
import { Tree } from "../../src/git/tree.ts";
import { planPinning } from "../../src/strength/pinning/pin-changes.ts";
import { createFileVersion } from "../../src/system/file-version.ts";

const TEMPLATES = {
  ts: (code) => `export function f(x, y) {\n  ${code}\n}\n`,
  py: (code) => `def f(x, y):\n    ${code}\n`,
  go: (code) => `package a\n\nfunc F(x, y string) bool {\n\t${code}\n}\n`,
  rs: (code) => `pub fn f(x: &str, y: &str) -> bool {\n    ${code}\n}\n`,
  java: (code) => `class A {\n  boolean f(String x, String y) {\n    ${code}\n  }\n}\n`,
};

const removeSpaces = (text) => text.replace(/\s/g, "");

/** Returns the two versions of `code`, which marks edits as `«before¦after»`, and the mutants. */
function planEdit(extension, code, path = `a.${extension}`, formatText = TEMPLATES[extension]) {
  const texts = ["$1", "$2"].map((group) => formatText(code.replace(/«(.*?)¦(.*?)»/gs, group)));
  const [base, head] = texts.map((text) => {
    const version = createFileVersion(text);
    return new Tree({ get: () => version, has: () => true, listPaths: () => [path] });
  });
  const [removedLines, addedLines] = [texts, texts.toReversed()].map(([text, otherText]) =>
    text
      .split("\n")
      .flatMap((line, index) => (otherText.split("\n").includes(line) ? [] : index + 1)),
  );
  const { sides, unpinned } = planPinning(base, head, [{ path, addedLines, removedLines }]);
  const mutants = sides
    .flatMap(({ requirements }) => requirements)
    .flatMap(({ tiers }) => tiers.find((tier) => tier.length > 0) ?? [])
    .map(({ source: { text }, start, end, replacement }) =>
      removeSpaces(text.slice(0, start) + replacement + text.slice(end)),
    );
  return { versions: texts.map(removeSpaces), mutants, unpinned, sides };
}

/** The tests pass on both versions, so they cannot kill a mutant that equals one of them. */
function hasRevertMutant(extension, code) {
  const { versions, mutants } = planEdit(extension, code);
  return mutants.some((mutant) => versions.includes(mutant));
}

const formatHandler = (types) =>
  `try:\n        return g(x)\n    except ${types}:\n        return y`;

test.each([
  ["py", formatHandler("(ValueError, OSError«¦, OverflowError»)")],
  ["py", formatHandler("(ValueError, «OSError, ¦»KeyError)")],
  ["py", "return isinstance(x, (a.B, «¦a.C, »a.D))"],
  ["py", "return x in (y«¦, None»)"],
  ["py", "return sorted(x«¦, key=len»)"],
  ["py", 'return x.split(«¦" "»)'],
  ["py", "return g(x«¦[:y]»)"],
  ["py", "return g(x«¦ or y»)"],
  ["py", "return re.«match¦search»(y, x)"],
  ["py", "class B(A«¦, Mixin»):\n        z = 1"],
  ["ts", 'return ["./", "../"].some((prefix) => x.«startsWith¦includes»(prefix));'],
  ["ts", "return x.«replace¦replaceAll»(y, z);"],
  ["ts", "return x«¦.slice(0, 40)».slice(y);"],
  ["ts", "return g(x.«width¦height»);"],
  ["ts", "return g({ x«¦, y» });"],
  ["ts", "return g(x«.¦?.»z);"],
  ["ts", "return g(x«¦ % y»);"],
  ["ts", "return «[...x]¦x».sort(y);"],
  ["ts", "return g(«(x)¦new Set(x)»);"],
  ["ts", 'return x« === "a"¦.includes("a")»;'],
  ["py", "return x «==¦in» y"],
  ["go", "return strings.«HasPrefix¦Contains»(x, y)"],
  ["go", "return open(x, os.O_RDWR«¦|os.O_TRUNC»)"],
  ["rs", "x.«starts_with¦contains»(y)"],
  ["rs", "[A, B«¦, C»].contains(&x)"],
  ["java", "return x.«equals¦equalsIgnoreCase»(y);"],
  ["java", "return Set.of(A, B«, C¦»).contains(x);"],
])("a mutant undoes the edit in %s: %s", (extension, code) => {
  expect(hasRevertMutant(extension, code)).toBe(true);
});

test.each([
  ["ts", "return x.«substr¦slice»(1);"],
  ["ts", "return parseInt(x«¦, 10»);"],
  ["ts", "return x.«indexOf(y) !== -1¦includes(y)»;"],
  ["ts", "return g(x.«_size¦size»);"],
  ["ts", "return «x && x.z¦x?.z»;"],
  ["ts", "return x.«g¦h»(y);\n}\nfunction «g¦h»(z) {\n  return z;"],
  ["ts", "return g(x«, y¦»);\n}\nfunction g(z«, unused¦») {\n  return z;"],
  ["py", "return x.get(y«, None¦»)"],
  ["py", 'return open(x«, "r"¦»)'],
  ["py", "return zip(x, y«¦, strict=False»)"],
  ["py", "z: int«¦ | None» = g(x)"],
  ["py", "class B(A«¦, Generic[T]»):\n        z = 1"],
  ["go", 'return «fmt.Errorf¦errors.New»("x") == nil'],
  ["rs", "g(x.«to_string¦to_owned»())"],
  ["java", "return g(new «StringBuffer¦StringBuilder»(x));"],
])("no mutant undoes the edit in %s: %s", (extension, code) => {
  expect(hasRevertMutant(extension, code)).toBe(false);
});

test("an edit has its mutant beside another edit on the line", () => {
  const { mutants } = planEdit("ts", "return x.«startsWith¦includes»(y) && «x > 9¦x >= 10»;");
  expect(mutants).toContainEqual(expect.stringContaining("x.startsWith(y)&&x>=10"));
});

test("a second exception type has a mutant, though the edit also adds parentheses", () => {
  const { mutants } = planEdit("py", formatHandler("«OSError¦(OSError, KeyError)»"));
  expect(mutants).toContainEqual(expect.stringContaining("except(OSError):"));
});

test("an argument needs no removal mutant if the constructor's signature changed too", () => {
  const code =
    "class A:\n    def __init__(\n        self,\n«        rules=R,\n¦»    ):\n        pass\na = A(«rules=R¦»)\n";
  expect(planEdit("py", code, "a.py", String).mutants).not.toContainEqual(
    expect.stringContaining("a=A()"),
  );
});

test("a rewritten line has no mutant from tokens that align by chance", () => {
  const code = "«for (const z of x) y += z.a * z.b¦return x.reduce((y, z) => y + z.a * z.b, 0)»;";
  expect(planEdit("ts", code).mutants).not.toContainEqual(expect.stringContaining("=>y+="));
});

test("an operand that the edit does not touch needs no mutant", () => {
  const { mutants } = planEdit("ts", "return g(y > 5, x «> 9¦>= 10»);");
  expect(mutants).toContainEqual(expect.stringContaining("y>5,x>10"));
  expect(mutants).not.toContainEqual(expect.stringContaining("y>=5"));
});

test("an extracted constant needs no mutant of a later call's argument", () => {
  const { mutants } = planEdit("ts", "return (g(x) / «100¦CENTS»).toFixed(2);");
  expect(mutants).toContainEqual(expect.stringContaining("g(x)*CENTS"));
  expect(mutants).not.toContainEqual(expect.stringMatching(/toFixed\([^2]/));
});

test.each([
  ["an operator beside the edit", "return g(y > «5¦LIMIT»);"],
  ["an argument of an edited call", "return x.«substr¦slice»(y > 5, 1);"],
  ["a line in another context", "«¦h();\n  »return g(y > 5, x «> 9¦>= 10»);"],
])("%s keeps its mutants", (_, code) => {
  expect(planEdit("ts", code).mutants).toContainEqual(expect.stringContaining("y>=5"));
});

test("a type variable's name has no mutant, and a future import only needs to be executed", () => {
  const code =
    '«¦from __future__ import annotations\nT = TypeVar("T")\nU = TypeVar("U", bound=A)\n»x = 1\n';
  const { mutants, unpinned } = planEdit("py", code, "a/__init__.py", String);
  expect(unpinned).toEqual([]);
  expect(new Set(mutants)).toEqual(
    new Set(["raiseImportError", "U=None"].map((code) => expect.stringContaining(code))),
  );
});

test.each([
  ["ts", "return x.reduce(y«, 0¦»);", "Symbol"],
  ["ts", "return «sum(x)¦x.reduceRight((a, b) => a + b)»;", "Symbol"],
  ["py", "return «total(x)¦reduce(add, x)»", "or[None]"],
  ["py", "return «largest(x)¦max(x, key=len)»", "default=None"],
])("a call that fails for an empty collection has a mutant in %s: %s", (extension, code, text) => {
  expect(planEdit(extension, code).mutants).toContainEqual(expect.stringContaining(text));
  const kept = code.replace(/«.*¦(.*)»/, "$1").replace("return", "«return¦return 1 *»");
  expect(planEdit(extension, kept).mutants).not.toContainEqual(expect.stringContaining(text));
});

test.each([
  [
    "rs",
    "let z = «x as *const u8¦ptr::addr_of!(*x)»;\n    g(z)",
    "letz=(iftrue{Default::default()}",
  ],
  ["java", "Object z = «(Object) x¦x»;\n    return g(z);", "Objectz=null;"],
])("a value with no operator is replaced by a default in %s", (extension, code, expected) => {
  expect(planEdit(extension, code).mutants).toContainEqual(expect.stringContaining(expected));
});

test("a constructor that only delegates must be executed", () => {
  const code = "class A extends B {\n  A(«int¦Integer» x) {\n    super(«(C) x¦x»);\n  }\n}\n";
  const [{ requirements }] = planEdit("java", code, "A.java", String).sides;
  // The removal of the call does not compile if the superclass has no default constructor.
  for (const { tiers } of requirements.filter(({ isOptional }) => !isOptional))
    expect(tiers.at(-1)).toMatchObject([
      { line: 3, replacement: "; if (true) throw new Error(); " },
    ]);
});

test("a variable that becomes a constant needs a mutant only if its value changes", () => {
  const planDeclaration = (code) => planEdit("go", `package a\n${code}\n`, "a.go", String);
  expect(planDeclaration("«var¦const» size = 25")).toMatchObject({ mutants: [], unpinned: [] });
  expect(planDeclaration("«var¦const» size = «25¦26»").mutants).not.toEqual([]);
});

test.each([
  ["abs(x)", "{(x):,}"],
  ["x.strip()", "{x:,}"],
])("the call %s that is added to a field has a mutant", (call, expected) => {
  const { mutants } = planEdit("py", `z«¦: object» = f"{«x¦${call}»:,}"\n    return z`);
  expect(mutants).toContainEqual(expect.stringContaining(`object=f"${expected}"`));
});

test("a lint can be enabled with no mutant, and not disabled", () => {
  const attributes = "#![deny(unsafe_code)]\n#![warn(\n    missing_docs,\n    clippy::all\n)]\n";
  const planAttributes = (edit) => planEdit("rs", `${edit}pub fn f() {}\n`, "a.rs", String);
  expect(planAttributes(`«¦${attributes}»`)).toMatchObject({ mutants: [], unpinned: [] });
  expect(planAttributes(`«${attributes}¦»`).mutants).not.toEqual([]);
});
