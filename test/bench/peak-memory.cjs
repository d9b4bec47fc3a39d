// Preloaded into rgr: records the peak resident memory of that process alone, in kilobytes.
const fs = require("node:fs");

process.on("exit", () =>
  fs.writeFileSync(process.env.RGR_BENCH_PEAK, String(process.resourceUsage().maxRSS)),
);
