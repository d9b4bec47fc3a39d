// Loads each part of Python on first use. Only CommonJS can do that synchronously in a bundle.

exports.loadSyntax = () => require("./syntax.ts").PYTHON_SYNTAX;
exports.loadStructure = () => require("./structure.ts").PYTHON_STRUCTURE;
exports.loadReader = () => require("./reader.ts").pythonReader;
exports.loadRenameRules = () => require("./renames.ts").pythonRenameRules;
exports.loadTrivia = () => require("./trivia.ts").pythonTriviaRules;
exports.loadMutator = () => require("./mutator.ts").pythonMutator;
exports.loadInstrumenter = () => require("./instrumenter.ts").pythonInstrumenter;
exports.loadEquivalence = () => require("./equivalence/index.ts").pythonEquivalenceRules;
exports.loadSuspectPatterns = () => require("./suspect-patterns.ts").PYTHON_SUSPECT_PATTERNS;
