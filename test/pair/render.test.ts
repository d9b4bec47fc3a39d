// Tests the pure rendering and key handling functions.
import { expect, test } from "bun:test";
import { deriveModuleName } from "../../src/pair/naming.ts";
import { UiChannel } from "../../src/pair/ui/channel.ts";
import { getKeyEffect } from "../../src/pair/ui/key-bindings.ts";
import { PAIR_PAGES } from "../../src/pair/ui/pages.ts";
import { renderFrame } from "../../src/pair/ui/render.ts";
import { getDisplayWidth, wrapToWidth } from "../../src/system/display-width.ts";

const VIEW_STATE = { theme: "plain", scroll: 0, logScroll: 0, tick: 0 };
const WIDE_AND_CONTROL_TEXT =
  "滑动窗口\t👩‍💻 e\u0301 \x1b[2J\x9b31m\x1b]0;title\x07\r\u202e ".repeat(9);
const createState = (change) => ({
  ...new UiChannel().state,
  phase: "green",
  prompt: "code",
  ...change,
});

test.each(["abc", "窗口", "한글", "ｶﾅ", "e\u0301", "👩‍💻", "❤️", "🇫🇷", "✓ ─ ▸"])(
  "the width of %s matches Bun.stringWidth",
  (text) => {
    expect(getDisplayWidth(text)).toBe(Bun.stringWidth(text));
  },
);

test("wrapping preserves all text and the indent", () => {
  expect(wrapToWidth("  one two 窗口窗口窗口", 9)).toEqual(["  one two", "  窗口窗", "  口窗口"]);
});

test("at any size the frame fits, box borders align, and control characters are escaped", () => {
  const page = {
    ...PAIR_PAGES.createSuggestions(WIDE_AND_CONTROL_TEXT),
    title: WIDE_AND_CONTROL_TEXT,
  };
  const state = createState({
    feature: WIDE_AND_CONTROL_TEXT,
    page,
    help: page,
    log: page.lines,
    busyLabel: WIDE_AND_CONTROL_TEXT,
  });
  for (const columns of [1, 29, 30, 47, 80, 120]) {
    for (const height of [1, 10, 13, 24, 40]) {
      const { rows } = renderFrame(
        state,
        { ...VIEW_STATE, commandInput: WIDE_AND_CONTROL_TEXT },
        { columns, rows: height },
      );
      expect(rows).toHaveLength(height);
      expect(rows.join("")).not.toMatch(/[\p{Cc}\u202e]/u);
      expect(Math.max(...rows.map((row) => Bun.stringWidth(row)))).toBeLessThanOrEqual(columns);
      for (const row of rows.filter((line) => /^[╭│╰]/.test(line)))
        expect([Bun.stringWidth(row), /[╮│╯]$/.test(row)]).toEqual([columns, true]);
    }
  }
});

test("the failing assertion stays visible with a long test and a hint", () => {
  const rows = Array.from({ length: 60 }, (_, index) => `step(${index + 1})`);
  const page = PAIR_PAGES.createFailure(
    [{ test: "adds", detail: "1 !== 2", path: "a.test.js" }],
    { rows, firstLine: 1, failedLine: 50 },
    [],
  );
  const { rows: frameRows } = renderFrame(
    createState({ page, help: PAIR_PAGES.createHints(["Look", "Try", "Do"]) }),
    VIEW_STATE,
    {
      columns: 80,
      rows: 24,
    },
  );
  expect(frameRows.join("\n")).toMatch(/1 !== 2.*▸ 50 {2}step\(50\).*Pseudocode/s);
});

test("k, j and g move through the log", () => {
  const state = createState({
    log: Array.from({ length: 30 }, (_, index) => ({ text: `entry ${index + 1}` })),
  });
  const getLastVisibleEntry = (keys) => {
    const viewState = { ...VIEW_STATE };
    for (const key of keys) Object.assign(viewState, getKeyEffect(key, state, viewState).view);
    return renderFrame(state, viewState, { columns: 80, rows: 24 }).rows.findLast((row) =>
      row.includes("entry"),
    );
  };
  expect(["", "kkk", "kkkj", "kkkg"].map(getLastVisibleEntry)).toEqual(
    [30, 27, 28, 30].map((index) => `  entry ${index}`),
  );
});

test("a long entry of the log is wrapped, and can be scrolled to its start", () => {
  const words = Array.from({ length: 200 }, (_, index) => `w${index}`);
  const renderLog = (count, logScroll) =>
    renderFrame(
      createState({ log: [{ text: words.slice(0, count).join(" ") }] }),
      { ...VIEW_STATE, logScroll },
      { columns: 80, rows: 24 },
    );
  const extractWords = ({ rows }) => rows.join(" ").match(/\bw\d+/g);
  expect(extractWords(renderLog(50, 0))).toEqual(words.slice(0, 50));
  expect(extractWords(renderLog(200, 0)).at(-1)).toBe("w199");
  expect(extractWords(renderLog(200, 99))[0]).toBe("w0");
});

test.each([
  ['/new "a stock report"', { input: { feature: "a stock report" } }],
  ["/skip", { input: "skip" }],
  ["/help", { view: { fullScreenPage: "keys" } }],
  ["/new", { unknownCommand: "/new" }],
])("%s", (typing, effect) => {
  expect(
    getKeyEffect("return", createState({}), { ...VIEW_STATE, commandInput: typing }),
  ).toMatchObject(effect);
});

test.each([
  ["Create a sliding-window rate limiter", "ts", "rateLimiter.ts"],
  ["Build an LRU cache that expires entries", "py", "lru_cache.py"],
  ["a parser for dates", "java", "Parser.java"],
  ["../../", "js", "feature.js"],
])("derives a module name from %s", (feature, extension, name) => {
  expect(deriveModuleName(feature, extension)).toBe(name);
});
