// Loads each part of Go on first use. Only CommonJS can do that synchronously in a bundle.

exports.loadSyntax = () => require("./syntax.ts").GO_SYNTAX;
exports.loadStructure = () => require("./structure.ts").GO_STRUCTURE;
exports.loadReader = () => require("./reader.ts").goReader;
exports.loadRenameRules = () => require("./renames.ts").goRenameRules;
exports.loadTrivia = () => require("./trivia.ts").goTriviaRules;
exports.loadMutator = () => require("./mutator.ts").goMutator;
exports.loadInstrumenter = () => require("./instrumenter.ts").goInstrumenter;
exports.loadEquivalence = () => require("./equivalence/index.ts").goEquivalenceRules;
exports.loadSuspectPatterns = () => require("./suspect-patterns.ts").GO_SUSPECT_PATTERNS;
