// Removes secrets from the output of a program, which may have escaped, coloured, wrapped or
// truncated them.
import fs from "node:fs";
import { decodeUtf8, readHeadAndTail } from "./files.ts";
import { looksGenerated, MIN_CREDENTIAL_LENGTH, type Secret } from "./secret-values.ts";

const REDACTED = "[redacted]";
/** More than any reader of a log takes from each of its ends. */
const LOG_BYTES_AT_EACH_END = 576 * 1024;
/** The length of the substrings by which secrets are indexed. */
const GRAM_LENGTH = MIN_CREDENTIAL_LENGTH;
const MAX_POSITIONS_PER_GRAM = 16;
/** A match can start only near the ends of a long value, such as a keystore. */
const INDEXED_LENGTH_AT_EACH_END = 2048;
/** A part of a credential that has this length is redacted wherever it appears. */
const LONG_FRAGMENT_LENGTH = 16;
const GENERATED_FRAGMENT_LENGTH = 8;
/**
 * A colour code, a line break with the margin of a diff or a traceback, or a bracket that marks a
 * difference, as in `expected:<ab[c]> but was:<ab[d]>`.
 */
// biome-ignore lint/suspicious/noControlCharactersInRegex: ESC starts a colour code.
const LAYOUT = /\x1b\[[\d;]*m|\r?\n[ \t]*(?:[E+|>#-] +)?|[[\]]/g;
const [ELLIPSIS_BEFORE, ELLIPSIS_AFTER] = [/(\.\.\.|…)$/, /^(\.\.\.|…)/];

/** One spelling of a secret, without layout. */
interface Spelling extends Secret {
  offset: number;
}

interface Match {
  start: number;
  end: number;
  isCredential: boolean;
}

const XML_ENTITIES: Record<string, string> = { "&": "amp", "<": "lt", ">": "gt", '"': "quot" };

function listSpellings({ value, isCredential }: Secret): string[] {
  const json = JSON.stringify(value).slice(1, -1);
  const spellings = [
    value,
    json,
    JSON.stringify(json).slice(1, -1),
    json.replaceAll('\\"', '"').replaceAll("'", "\\'"),
    value.replace(/["\\]/g, "\\$&"),
    value.replace(/[&<>"]/g, (character) => `&${XML_ENTITIES[character]};`),
    encodeURIComponent(value.toWellFormed()),
    // A runner may replace the spaces in a title.
    value.replaceAll(" ", "_"),
    ...value.split("\n").filter((line) => line.trim().length >= GENERATED_FRAGMENT_LENGTH),
  ];
  if (isCredential) {
    // Base64 has three alignments. The characters at each end also depend on the adjacent bytes.
    for (const padding of ["", " ", "  "]) {
      const encoded = Buffer.from(padding + value).toString("base64");
      spellings.push(encoded.slice(padding ? 4 : 0).replace(/.=+$/, ""));
    }
  }
  return [...new Set(spellings.map((spelling) => spelling.replace(LAYOUT, "").trim()))];
}

function hashGram(text: string, offset: number): number {
  let hash = 0;
  for (let index = offset; index < offset + GRAM_LENGTH; index++)
    hash = (Math.imul(hash, 131) + text.charCodeAt(index)) & 0x3fffffff;
  return hash;
}

/** Returns the part of `text` from `start` that reveals `spelling`, if there is one. */
function matchSpelling(text: string, start: number, spelling: Spelling): Match | undefined {
  const { value, offset, isCredential } = spelling;
  let length = 0;
  while (offset + length < value.length && text[start + length] === value[offset + length])
    length++;
  if (length < GRAM_LENGTH) return undefined;
  const end = start + length;
  const [isPrefix, isSuffix] = [offset === 0, offset + length === value.length];
  const isCutBefore = ELLIPSIS_BEFORE.test(text.slice(Math.max(0, start - 3), start));
  const isCutAfter = ELLIPSIS_AFTER.test(text.slice(end, end + 3));
  const isTruncated = (isPrefix || isCutBefore) && (isSuffix || isCutAfter);
  const minGeneratedLength = isCutBefore || isCutAfter ? GRAM_LENGTH : GENERATED_FRAGMENT_LENGTH;
  // A word that a secret happens to contain reveals nothing.
  const isDistinctive =
    (isCredential && length >= LONG_FRAGMENT_LENGTH) ||
    (length >= minGeneratedLength && looksGenerated(text.slice(start, end)));
  return isTruncated || isDistinctive ? { start, end, isCredential } : undefined;
}

/**
 * Returns a function that maps increasing offsets in `text` without layout to offsets in `text`.
 */
function createOffsetMapper(text: string): (offset: number) => number {
  const layoutMatches = text.matchAll(LAYOUT);
  let [next, removedLength] = [layoutMatches.next().value, 0];
  return (offset) => {
    for (; next && next.index <= offset + removedLength; next = layoutMatches.next().value)
      removedLength += next[0].length;
    return offset + removedLength;
  };
}

export class Redactor {
  readonly #spellingsByGram = new Map<number, Spelling[]>();
  readonly #isProjectText: (text: string) => boolean;

  /** `isProjectText` tells whether the project's own files contain a text. */
  constructor(secrets: Secret[], isProjectText: (text: string) => boolean = () => false) {
    this.#isProjectText = isProjectText;
    for (const secret of secrets)
      for (const value of listSpellings(secret))
        for (let offset = 0; offset + GRAM_LENGTH <= value.length; offset++) {
          if (offset === INDEXED_LENGTH_AT_EACH_END)
            offset = Math.max(offset, value.length - INDEXED_LENGTH_AT_EACH_END);
          const spellings = this.#spellingsByGram.getOrInsert(hashGram(value, offset), []);
          if (offset === 0 || spellings.length < MAX_POSITIONS_PER_GRAM)
            spellings.push({ value, offset, isCredential: secret.isCredential });
        }
  }

  /** Returns the matches that `isKept` rejects, in order, with overlapping ones merged. */
  #findMatches(text: string, isKept: (match: Match) => boolean): Match[] {
    const matches: Match[] = [];
    for (let start = 0; start + GRAM_LENGTH <= text.length; start++) {
      const spellings = this.#spellingsByGram.get(hashGram(text, start));
      if (!spellings) continue;
      for (const spelling of spellings) {
        // The rest of a match that was already judged.
        if (spelling.offset > 0 && text[start - 1] === spelling.value[spelling.offset - 1])
          continue;
        const match = matchSpelling(text, start, spelling);
        if (!match || isKept(match)) continue;
        const previous = matches.at(-1);
        if (previous && start < previous.end) previous.end = Math.max(previous.end, match.end);
        else matches.push(match);
      }
    }
    return matches;
  }

  #redact(text: string, keepsCredentialsInProject: boolean): string {
    const plainText = text.replace(LAYOUT, "");
    const matches = this.#findMatches(plainText, ({ start, end, isCredential }) => {
      const matchedText = plainText.slice(start, end);
      return (
        REDACTED.includes(matchedText) ||
        ((keepsCredentialsInProject || !isCredential) && this.#isProjectText(matchedText))
      );
    });
    if (matches.length === 0) return text;
    const mapOffset = createOffsetMapper(text);
    let [result, offset] = ["", 0];
    for (const { start, end } of matches) {
      result += text.slice(offset, mapOffset(start)) + REDACTED;
      offset = mapOffset(end - 1) + 1;
    }
    return result + text.slice(offset);
  }

  redactText = (text: string): string => this.#redact(text, false);

  /**
   * Redacts a test title or a symbol. A name that the project spells out stays as it is, because it
   * must be the same on a machine that has other variables.
   */
  redactName = (name: string): string => this.#redact(name, true);

  /** Rewrites the file `log`. If that removes a secret, the middle of a long log is dropped. */
  redactLog(log: string): void {
    const text = decodeUtf8(readHeadAndTail(log, LOG_BYTES_AT_EACH_END));
    const redacted = this.redactText(text);
    if (redacted !== text) fs.writeFileSync(log, redacted);
  }
}
