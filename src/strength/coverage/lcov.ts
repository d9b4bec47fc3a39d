// Reads lcov. One pass indexes the records, and only the selected records are then parsed.
import fs from "node:fs";
import {
  type CoverageEntry,
  type LineCoverage,
  MalformedReportError,
} from "../../runners/line-coverage.ts";

const [START, END] = [Buffer.from("SF:"), Buffer.from("end_of_record")];
const [NEWLINE, COMMA, ZERO, NINE, A, B, D, F] = [0x0a, 0x2c, 0x30, 0x39, 0x41, 0x42, 0x44, 0x46];
const LAST_OF_BYTE_ORDER_MARK = 0xbf;

let sharedBuffer = Buffer.alloc(0);

/** The returned buffer is valid until the next call. */
function readBytes(file: string, position: number, length: number): Buffer {
  if (sharedBuffer.length < length) sharedBuffer = Buffer.allocUnsafe(length);
  const descriptor = fs.openSync(file, "r");
  try {
    return sharedBuffer.subarray(0, fs.readSync(descriptor, sharedBuffer, 0, length, position));
  } finally {
    fs.closeSync(descriptor);
  }
}

/** A function name may contain `marker`, so it matches only at the start of a line. */
function findMarker(bytes: Buffer, marker: Buffer, from: number): number {
  let offset = bytes.indexOf(marker, from);
  while (
    offset > 0 &&
    bytes[offset - 1] !== NEWLINE &&
    bytes[offset - 1] !== LAST_OF_BYTE_ORDER_MARK
  )
    offset = bytes.indexOf(marker, offset + 1);
  return offset;
}

/**
 * FNDA rows identify a function by name, and functions with the same name are matched in the order
 * of their FN rows. Since lcov 2.2, an FNL row gives a location an index, and each of its FNA rows
 * has the count of one alias.
 */
function addFunctions(rows: string[], lines: LineCoverage): void {
  const matchRows = (pattern: RegExp): RegExpExecArray[] =>
    rows.map((row) => pattern.exec(row)).filter((match) => match !== null);
  const starts = Map.groupBy(matchRows(/^FN:(\d+),(?:\d+,)?(.*)/), ([, , name]) => name);
  for (const [, count, name] of matchRows(/^FNDA:(\d+),(.*)/)) {
    const start = starts.get(name)?.shift();
    if (start) lines.addFunction(Number(start[1]), Number(count) > 0);
  }
  const aliases = Map.groupBy(matchRows(/^FNA:(\d+),(\d+)/), ([, index]) => index);
  for (const [, index, line] of matchRows(/^FNL:(\d+),(\d+)/))
    for (const [, , count] of aliases.get(index) ?? [])
      lines.addFunction(Number(line), Number(count) > 0);
}

function addRecord(bytes: Buffer, lines: LineCoverage): void {
  const functions: string[] = [];
  let offset = 0;
  const readNumber = (): number => {
    const start = offset;
    let value = 0;
    for (let byte = bytes[offset] ?? 0; byte >= ZERO && byte <= NINE; byte = bytes[++offset] ?? 0)
      value = value * 10 + byte - ZERO;
    return offset > start ? value : Number.NaN;
  };
  const skipToLineEnd = (): void => {
    while (offset < bytes.length && bytes[offset] !== NEWLINE) offset++;
  };
  for (; offset < bytes.length; skipToLineEnd(), offset++) {
    if (bytes[offset] === F)
      functions.push(bytes.toString("latin1", offset, bytes.indexOf(NEWLINE, offset)));
    const isBranch = bytes[offset] === B && bytes[offset + 2] === D;
    if (!isBranch && !(bytes[offset] === D && bytes[offset + 1] === A)) continue;
    offset += isBranch ? "BRDA:".length : "DA:".length;
    const line = readNumber();
    if (bytes[offset++] !== COMMA)
      throw new MalformedReportError("a DA or BRDA line has no hit count");
    if (!isBranch) {
      lines.addLine(line, readNumber() > 0);
      continue;
    }
    const start = offset;
    skipToLineEnd();
    while (bytes[offset - 1] !== COMMA) offset--;
    lines.addBranch(line, bytes.toString("latin1", start, offset), readNumber() > 0);
  }
  addFunctions(functions, lines);
}

export function readLcovReport(file: string): CoverageEntry[] {
  const entries: CoverageEntry[] = [];
  for (let position = 0, size = 1 << 20; ;) {
    const bytes = readBytes(file, position, size);
    let consumed = 0;
    for (
      let start = findMarker(bytes, START, 0), end = findMarker(bytes, END, 0);
      start >= 0 && end >= 0;
      end = findMarker(bytes, END, consumed)
    ) {
      const next = findMarker(bytes, START, start + 1);
      if (end < start || (next >= 0 && next < end))
        throw new MalformedReportError("a record has no SF line or no end_of_record line");
      const body = bytes.indexOf("\n", start);
      const [from, length] = [position + body, end - body];
      const name = bytes.toString("utf8", start + START.length, body).trim();
      entries.push({ name, addTo: (lines) => addRecord(readBytes(file, from, length), lines) });
      [start, consumed] = [next, end + END.length];
    }
    if (bytes.length < size) {
      if (/^(?!TN:|#)./m.test(bytes.toString("utf8", consumed).trim()))
        throw new MalformedReportError("the file ends in the middle of a record");
      return entries;
    }
    if (consumed === 0) size *= 2;
    position += consumed;
  }
}
