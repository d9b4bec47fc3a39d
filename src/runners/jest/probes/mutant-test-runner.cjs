// The `testRunner` of a mutant worker. Jest takes it only as the export of a file.
module.exports = require("./mutant-worker.cjs").runTestFile;
