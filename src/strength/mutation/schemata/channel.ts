// The two files that rgr shares with a schema's processes: the selector of the active mutant, and
// the journal. Neither is truncated between runs, which makes some file systems flush it.
import fs from "node:fs";
import path from "node:path";
import { decodeUtf8, readBytes } from "../../../system/files.ts";
import { type Journal, parseJournal } from "./journal.ts";

const SELECTOR_WIDTH = 10;
const MAX_JOURNAL_BYTES = 16 << 20;

export class SchemaChannel {
  readonly log: string;
  readonly selector: string;
  #journalOffset = 0;

  constructor(directory: string) {
    this.log = path.join(directory, "journal");
    this.selector = path.join(directory, "selector");
    for (const file of [this.log, this.selector]) fs.writeFileSync(file, "");
  }

  /** `isUnlimited` turns off `HIT_LIMITS.endless`. */
  selectMutant(id: number, isUnlimited = false): void {
    const text = (isUnlimited ? "+" : "0") + String(id).padStart(SELECTOR_WIDTH, "0");
    fs.writeFileSync(this.selector, text, { flag: "r+" });
  }

  /** Returns what was appended since the last call. */
  takeJournal(): Journal {
    const { size } = fs.statSync(this.log);
    const bytes = readBytes(this.log, this.#journalOffset, size - this.#journalOffset);
    this.#journalOffset = size > MAX_JOURNAL_BYTES ? 0 : size;
    if (size > MAX_JOURNAL_BYTES) fs.truncateSync(this.log);
    return parseJournal(decodeUtf8(bytes));
  }
}
