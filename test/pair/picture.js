// Generates docs/pairing.svg from the tutorial in a real terminal: bun test/pair/picture.js
import fs from "node:fs";
import path from "node:path";
import { loadTutorialSample } from "../../src/pair/tutorial/tutorial.ts";
import { RGR_ARGV, Sandbox } from "../support/project.ts";
import { TmuxPane } from "./tmux.js";

const [COLUMNS, ROWS, CELL_WIDTH, LINE_HEIGHT, MARGIN] = [80, 27, 9, 19, 18];
const COLOURS = { 31: "#e58b8b", 32: "#9ac98f", 33: "#e3c88a", 36: "#86c1d6" };
const FIRST_BACKGROUND = 40;
const [BACKGROUND, TEXT, BRIGHT, DIM] = ["#1b1e24", "#c9cdd4", "#ffffff", "#7d8590"];
/**
 * Fonts leave gaps between box characters, so each is drawn as strokes from the cell's centre to
 * these edges.
 */
const STROKES = { "─": "lr", "│": "ud", "╭": "rd", "╮": "ld", "╰": "ru", "╯": "lu" };
const EDGE_PATHS = {
  l: `h-${CELL_WIDTH / 2}`,
  r: `h${CELL_WIDTH / 2}`,
  u: `v-${LINE_HEIGHT / 2}`,
  d: `v${LINE_HEIGHT / 2}`,
};

async function captureScreen() {
  const { modulePath, sources } = await loadTutorialSample(".");
  const sandbox = new Sandbox();
  const sample = sandbox.createDirectory();
  const pane = new TmuxPane([...RGR_ARGV, "tutorial", "--dir", "."], {
    sandboxRoot: sandbox.sandboxRoot,
    cwd: sample.root,
    env: sample.env,
    columns: COLUMNS,
    rows: ROWS,
  });
  try {
    await pane.confirmPages("1 of 5", "The scaffold", "2 of 5", "The contract", "3 of 5");
    await pane.waitForText("Watching");
    sample.write({ [modulePath]: sources.firstAttempt });
    await pane.waitForText("Run 1", "Watching");
    pane.pressKeys("h");
    await pane.waitForText("Hint 1");
    return pane.captureText("-e");
  } finally {
    pane.stop();
    await sandbox.remove();
  }
}

function renderSvg(captured) {
  const [texts, paths] = [[], new Map()];
  let style = {};
  for (const [row, line] of captured.split("\n").entries()) {
    let column = 0;
    for (const [part, codes] of line
      .replaceAll("\x1b", "␛")
      .matchAll(/␛\[([\d;]*)m|[─│╭╮╰╯]|[^␛─│╭╮╰╯ ]+| +/gu)
      .map((match) => [match[0], match[1]])) {
      for (const code of codes
        ?.split(";")
        .map(Number)
        .filter((sgrCode) => sgrCode < FIRST_BACKGROUND) ?? [])
        style =
          code === 0
            ? {}
            : code < 3
              ? { ...style, weight: code }
              : { ...style, colour: COLOURS[code] };
      if (codes !== undefined) continue;
      const colour = style.colour ?? { 1: BRIGHT, 2: DIM }[style.weight] ?? TEXT;
      const [x, y] = [MARGIN + column * CELL_WIDTH, MARGIN + row * LINE_HEIGHT];
      const strokes = [...(STROKES[part] ?? "")]
        .map((edge) => `M${x + CELL_WIDTH / 2} ${y + LINE_HEIGHT / 2}${EDGE_PATHS[edge]}`)
        .join("");
      const escaped = part.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);
      if (strokes) paths.set(colour, (paths.get(colour) ?? "") + strokes);
      else if (part.trim())
        texts.push(
          `<text x="${x}" y="${y + 14}" fill="${colour}"${style.weight === 1 ? ' font-weight="bold"' : ""}>${escaped}</text>`,
        );
      column += [...part].length;
    }
  }
  const [width, height] = [COLUMNS * CELL_WIDTH + 2 * MARGIN, ROWS * LINE_HEIGHT + 2 * MARGIN];
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" width="${width}" font-family="Menlo, 'DejaVu Sans Mono', Consolas, monospace" font-size="15">`,
    "<title>The Green phase of a pairing: a failing assertion, a hint and the log</title>",
    `<rect width="${width}" height="${height}" rx="8" fill="${BACKGROUND}"/>`,
    ...[...paths].map(([colour, strokes]) => `<path stroke="${colour}" d="${strokes}"/>`),
    ...texts,
    "</svg>\n",
  ].join("\n");
}

fs.writeFileSync(
  path.join(import.meta.dirname, "../../docs/pairing.svg"),
  renderSvg(await captureScreen()),
);
