// Loads each part of JavaScript on first use. Only CommonJS can do that synchronously in a bundle.

/** Outside .tsx, TypeScript reads `<T>x` as a cast. @param {string} extension */
exports.loadSyntax = (extension) =>
  require("./syntax.ts").getJavaScriptSyntax(!extension.endsWith("ts"));
exports.loadStructure = () => require("./structure/index.ts").JAVASCRIPT_STRUCTURE;
exports.loadReader = () => require("./reader.ts").javaScriptReader;
exports.loadRenameRules = () => require("./renames.ts").javaScriptRenameRules;
exports.loadTrivia = () => require("./trivia/index.ts").javaScriptTrivia;
/** @param {string} extension */
exports.loadMutator = (extension) =>
  require("./mutation/statements.ts").createJavaScriptMutator(extension);
exports.loadInstrumenter = () => require("./instrumenter.ts").javaScriptInstrumenter;
exports.loadEquivalence = () => require("./equivalence/index.ts").javaScriptEquivalence;
exports.loadSuspectPatterns = () => require("./suspect-patterns.ts").JAVASCRIPT_SUSPECT_PATTERNS;
