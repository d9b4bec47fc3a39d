// Prints a local HTML file to PDF with an installed Chromium.
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { createTempDirectory } from "./cleanup.ts";
import { isOnPath, runProcess } from "./process.ts";

const EXECUTABLE_NAMES = [
  "chromium",
  "chromium-browser",
  "google-chrome",
  "google-chrome-stable",
  "chrome",
  "msedge",
];
const MACOS_PATHS = ["Google Chrome", "Chromium"].map(
  (name) => `/Applications/${name}.app/Contents/MacOS/${name}`,
);
const OFFLINE_FLAGS =
  "--disable-background-networking --disable-component-update --disable-sync --disable-quic --no-first-run";
const TIMEOUT_SECONDS = 60;

export async function printToPdf(htmlPath: string): Promise<Buffer | "absent" | "failed"> {
  const { env } = process;
  const program =
    EXECUTABLE_NAMES.find((name) => isOnPath(env, name)) ??
    MACOS_PATHS.find((file) => fs.existsSync(file));
  if (!program) return "absent";
  const cwd = createTempDirectory("pdf");
  const pdfPath = path.join(cwd, "page.pdf");
  const flags = [
    ...`--headless --disable-gpu --no-pdf-header-footer ${OFFLINE_FLAGS}`.split(" "),
    // Chromium's sandbox does not start as root.
    ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
    `--user-data-dir=${path.join(cwd, "profile")}`,
    `--print-to-pdf=${pdfPath}`,
  ];
  await runProcess([program, ...flags, pathToFileURL(htmlPath).href], {
    cwd,
    env,
    log: path.join(cwd, "log"),
    timeoutSeconds: TIMEOUT_SECONDS,
  });
  return fs.existsSync(pdfPath) ? fs.readFileSync(pdfPath) : "failed";
}
