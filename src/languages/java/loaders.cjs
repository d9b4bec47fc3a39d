// Loads each part of Java on first use. Only CommonJS can do that synchronously in a bundle.

exports.loadSyntax = () => require("./syntax.ts").JAVA_SYNTAX;
exports.loadStructure = () => require("./structure.ts").JAVA_STRUCTURE;
exports.loadReader = () => require("./reader.ts").javaReader;
exports.loadRenameRules = () => require("./renames.ts").javaRenameRules;
exports.loadTrivia = () => require("./trivia.ts").javaTriviaRules;
exports.loadMutator = () => require("./mutator.ts").javaMutator;
exports.loadInstrumenter = () => require("./instrumenter.ts").javaInstrumenter;
exports.loadEquivalence = () => require("./equivalence/index.ts").javaEquivalenceRules;
exports.loadSuspectPatterns = () => require("./suspect-patterns.ts").JAVA_SUSPECT_PATTERNS;
