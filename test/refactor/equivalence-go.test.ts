import { createCaseRunner } from "./equivalence-cases.ts";

const { testAccepted, testRejected, testSuppressions } = createCaseRunner(
  "cart/cart.go",
  (text) => `package cart\n\n${text}\n`,
);

testAccepted([
  ["any", "func F(a «interface{}|any») map[string]«interface{}|any» { return nil }"],
  [
    "a receiver, a parameter and a result",
    "func («c|k» *Cart) F(«a|b», d int) («n|m» int) {\n«n|m» = «c|k».a + «a|b»\nreturn\n}",
  ],
  ["locals", "func F() {\n«a|b», err := g()\nvar «c|d» int\nh(«a|b», «c|d», err)\n}"],
  [
    "header variables",
    "func F(s []int) {\nfor _, «v|w» := range s {\nif «e|f» := g(«v|w»); «e|f» != nil {\nh(«e|f»)\n} else {\nh(«e|f»)\n}\n}\n}",
  ],
  [
    "one of two variables with one name",
    "func F() {\nfor «i|j» := 0; «i|j» < 2; «i|j»++ {\n}\nfor i := range 3 {\ng(i)\n}\n}",
  ],
  ["a type switch", "func F(a any) {\nswitch «v|w» := a.(type) {\ncase int:\ng(«v|w»)\n}\n}"],
  ["a closure's parameter", "func F() {\ng(func(«a|b» int) int { return «a|b» })\n}"],
  [
    "a value beside its field",
    "func F(«x|y» int) P { return P{x: «x|y»} }",
    { "cart/p.go": "type P struct{ x int }" },
  ],
  [
    "a private function, constant and method",
    "const «aa|bb» = 1\nfunc «cc|dd»() int { return «aa|bb» }\nfunc (c C) «ee|ff»() int { return «cc|dd»() + c.«ee|ff»() }",
  ],
  ["moved declarations", "«func A() {}\n|»var X = g()\ntype T int\n«|func A() {}»"],
  [
    "regrouped imports",
    '«import "os"\nimport "fmt"|import (\n"fmt"\n\n"os"\n)»\nfunc F() { fmt.Println(os.Args) }',
  ],
  ["dead code and its import", '«import "fmt"\nfunc old() { fmt.Println() }\n|»func F() {}'],
  ["a scoped directive", "func F() {\ng()«| //nolint:errcheck»\n}"],
  ["literal spelling", 'var A, B = «0644|0o644», «`a\\b`|"a\\\\b"»'],
]);

testRejected([
  [
    "a package variable after a one-line if",
    "func F() {\nif «a|b» := 1; «a|b» > 0 {}; g(«a|b»)\nfor {\n}\n}",
  ],
  [
    "a stale key of a nested map",
    "type P struct{}\nfunc F(«x|y» int) { g(map[int]map[int]P{1: {x: {}}}) }",
  ],
  ["a numeric type", "func F(a «int32|int64») {}"],
  ["a redeclared any", "func F(a «interface{}|any») {}", { "cart/any.go": "type any int" }],
  ["swapped parameters", "func F(«a, b|b, a» int) int { return a - b }"],
  ["unnamed parameter types", "func F(«a|b», c) {}"],
  ["a captured package variable", "func F() int {\n«a|b» := 1\nreturn «a|b» + b\n}"],
  ["a package variable before its shadow", "func F() int {\n«a|b» := «a|b» + 1\nreturn «a|b»\n}"],
  [
    "a package variable after a block",
    "func F() int {\nif «a|b» := 1; «a|b» > 0 {\n}\nreturn «a|b»\n}",
  ],
  [
    "a package variable in another case",
    "func F() {\nswitch {\ncase X:\n«a|b» := 1\ng(«a|b»)\ndefault:\ng(«a|b»)\n}\n}",
  ],
  ["the operand of range", "func F() {\nfor «a|b» := range «a|b» {\n}\n}"],
  [
    "a shadow that becomes an assignment",
    "func F() (err error) {\n{\nerr «:=|=» g()\n}\nreturn\n}",
  ],
  ["a new shadow", "func F(a int) {\n{\n«b|a» := 1\ng(a, «b|a»)\n}\n}"],
  [
    "a renamed key",
    "func F(«x|y» int) P { return P{«x|y»: «x|y»} }",
    { "cart/p.go": "type P struct{ x, y int }" },
  ],
  [
    "a stale map key",
    "func F(«x|y» int) M { return M{x: «x|y»} }",
    { "cart/p.go": "type M map[int]int" },
  ],
  ["a field", "type T struct{ «aa|bb» int }"],
  ["a struct tag", 'type T struct{ A int `json:"«a|b»"` }'],
  ["field order", "type T struct {\n«A int\nB int|B int\nA int»\n}"],
  ["a function that the package uses", "func «aa|bb»() {}", { "cart/b.go": "var _ = aa" }],
  [
    "a function that shadows a builtin",
    "«func min(a, b int) int { return a }\n|»func F() {}",
    { "cart/b.go": "var X = min(1, 2)" },
  ],
  [
    "a method of a private interface",
    "«func (T) isNode() {}\n|»func F() {}",
    { "cart/b.go": "type N interface{ isNode() }" },
  ],
  ["a variable that the linker can set", 'var «commit|hash» = "none"\nvar A = «commit|hash»'],
  ["swapped variables", "«var A = f()\nvar B = g()|var B = g()\nvar A = f()»"],
  ["swapped init functions", "func init() { «a|b»() }\nfunc init() { «b|a»() }"],
  ["swapped iota constants", "const (\n«A|B» = iota\n«B|A»\n)"],
  ["a deleted init", "«func init() { g() }\n|»func F() {}"],
  ["a variable with an effect", "«var unused = register()\n|»func F() {}"],
  ["a blank import", '«import _ "image/png"\n|»func F() {}'],
  ["another package with the same name", 'import "«math|crypto»/rand"\nvar X = rand.Int'],
  [
    "a compiler directive that changes its function",
    "«//go:nosplit\n|»func A() {}\n«|//go:nosplit\n»func B() {}",
  ],
]);

testAccepted([
  ["nolint on one line", "func F() {\ng()«| //nolint»\n}"],
  ["nosec on one line", "func F() {\ng()«| // #nosec»\n}"],
  ["revive on one line", "func F() {\ng()«| //revive:disable-line»\n}"],
]);

testSuppressions([["a blanket directive", "«|//nolint\n»func F() {\ng()\n}"]]);
