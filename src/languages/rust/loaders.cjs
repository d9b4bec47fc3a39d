// Loads each part of Rust on first use. Only CommonJS can do that synchronously in a bundle.

exports.loadSyntax = () => require("./syntax.ts").RUST_SYNTAX;
exports.loadStructure = () => require("./structure.ts").RUST_STRUCTURE;
exports.loadReader = () => require("./reader.ts").rustReader;
exports.loadRenameRules = () => require("./renames.ts").rustRenameRules;
exports.loadTrivia = () => require("./trivia.ts").rustTriviaRules;
exports.loadMutator = () => require("./mutator.ts").rustMutator;
exports.loadInstrumenter = () => require("./instrumenter.ts").rustInstrumenter;
exports.loadModuleTree = () => require("./modules.ts").RustModuleTree;
exports.loadEquivalence = () => require("./equivalence/index.ts").rustEquivalenceRules;
exports.loadSuspectPatterns = () => require("./suspect-patterns.ts").RUST_SUSPECT_PATTERNS;
