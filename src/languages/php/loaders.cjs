// Loads each part of PHP on first use. Only CommonJS can do that synchronously in a bundle.

exports.loadSyntax = () => require("./syntax.ts").PHP_SYNTAX;
exports.loadStructure = () => require("./structure.ts").PHP_STRUCTURE;
