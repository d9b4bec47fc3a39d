// A streaming parser for the XML that test runners write. Long values are truncated to bound memory
// use.
import { MAX_NESTING } from "../../system/limits.ts";

export type XmlEvent =
  | { type: "open"; name: string; attributes: Record<string, string> }
  | { type: "close"; name: string }
  | { type: "text"; text: string };

export class XmlError extends Error {}

const TRUNCATED_PART_LENGTH = 8192;
const ENTITIES: Record<string, string> = { lt: "<", gt: ">", amp: "&", quot: '"', apos: "'" };
const MAX_MARKER_LENGTH = "![CDATA[".length;

function decodeEntities(text: string): string {
  return text.replace(
    /&(?:#x([\da-f]{1,6})|#(\d{1,7})|(\w+));/gi,
    (match, hex?: string, decimal?: string, name?: string) => {
      if (name) return Object.hasOwn(ENTITIES, name) ? (ENTITIES[name] ?? match) : match;
      const code = hex ? Number.parseInt(hex, 16) : Number(decimal);
      return code <= 0x10ffff ? String.fromCodePoint(code) : match;
    },
  );
}

/** Keeps both ends, because a stack trace follows its message. */
const truncateMiddle = (text: string): string =>
  text.length > 2 * TRUNCATED_PART_LENGTH
    ? text.slice(0, TRUNCATED_PART_LENGTH) + text.slice(-TRUNCATED_PART_LENGTH)
    : text;

class Cursor {
  readonly #chunks: Iterator<string>;
  #buffer = "";
  #offset = 0;

  constructor(chunks: Iterable<string>) {
    this.#chunks = chunks[Symbol.iterator]();
  }

  [Symbol.dispose](): void {
    this.#chunks.return?.();
  }

  #refillBuffer(): boolean {
    const { done, value } = this.#chunks.next();
    if (done) return false;
    this.#buffer = this.#buffer.slice(this.#offset) + value;
    this.#offset = 0;
    return true;
  }

  skipMarker(marker: string): boolean {
    while (this.#buffer.length - this.#offset < MAX_MARKER_LENGTH && this.#refillBuffer());
    const isPresent = this.#buffer.startsWith(marker, this.#offset);
    if (isPresent) this.#offset += marker.length;
    return isPresent;
  }

  /**
   * Returns the text up to the next match of the global pattern `end`, and that match, which is
   * undefined at the end of input.
   */
  readUntil(end: RegExp): [text: string, marker: string | undefined] {
    let text = "";
    do {
      end.lastIndex = this.#offset;
      const match = end.exec(this.#buffer);
      // A multi-character marker may span two chunks.
      const stop = match ? match.index : Math.max(this.#offset, this.#buffer.length - 2);
      text = truncateMiddle(text + this.#buffer.slice(this.#offset, stop));
      this.#offset = stop + (match?.[0].length ?? 0);
      if (match) return [text, match[0]];
    } while (this.#refillBuffer());
    return [text, undefined];
  }

  readThrough(end: RegExp): [text: string, marker: string] {
    const [text, marker] = this.readUntil(end);
    if (marker === undefined) throw new XmlError("unexpected end of XML inside an element");
    return [text, marker];
  }
}

const QUOTE_OR_END = /["'>]/g;

/** Returns whether the element stays open. */
function* readTag(cursor: Cursor): Generator<XmlEvent, boolean> {
  const attributes: Record<string, string> = {};
  let [text, marker] = cursor.readThrough(QUOTE_OR_END);
  const name = /^[^\s/]*/.exec(text)?.[0] ?? "";
  while (marker !== ">") {
    const key = text.replace("=", "").trim().split(/\s/).at(-1) ?? "";
    attributes[key] = decodeEntities(cursor.readThrough(marker === '"' ? /"/g : /'/g)[0]);
    [text, marker] = cursor.readThrough(QUOTE_OR_END);
  }
  yield { type: "open", name, attributes };
  if (text.endsWith("/")) yield { type: "close", name };
  return !text.endsWith("/");
}

export function* parseXml(chunks: Iterable<string>): Generator<XmlEvent> {
  using cursor = new Cursor(chunks);
  let depth = 0;
  for (
    let [text, marker] = cursor.readUntil(/</g);
    marker;
    [text, marker] = cursor.readUntil(/</g)
  ) {
    if (text.trim()) yield { type: "text", text: decodeEntities(text) };
    if (cursor.skipMarker("/")) {
      depth--;
      yield { type: "close", name: cursor.readThrough(/>/g)[0].trim() };
    } else if (cursor.skipMarker("!--")) cursor.readThrough(/-->/g);
    else if (cursor.skipMarker("![CDATA["))
      yield { type: "text", text: cursor.readThrough(/\]\]>/g)[0] };
    else if (cursor.skipMarker("?") || cursor.skipMarker("!")) cursor.readThrough(/>/g);
    else if (yield* readTag(cursor)) depth++;
    if (depth > MAX_NESTING)
      throw new XmlError(`XML is nested more than ${MAX_NESTING} levels deep`);
  }
}
