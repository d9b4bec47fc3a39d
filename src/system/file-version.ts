// `FileVersion`: the mode and content of one version of a file, independent of where it is stored.

export const FILE_MODES = ["100644", "100755", "120000"] as const;
export type FileMode = (typeof FILE_MODES)[number];

export interface FileVersion {
  mode: FileMode;
  /** Equal ids imply equal content. Different ids do not imply different content. */
  id: string;
  read(): Buffer;
}

export function computeSha256(content: string | Buffer): string {
  // Loaded on first use: it takes milliseconds, and the hook seldom needs it.
  const crypto = process.getBuiltinModule("node:crypto");
  return crypto.createHash("sha256").update(content).digest("hex");
}

export function createFileVersion(
  content: string | Buffer,
  mode: FileMode = "100644",
): FileVersion {
  const bytes = Buffer.from(content);
  return { mode, id: computeSha256(bytes), read: () => bytes };
}

export type ContentLoader = (path: string, id: string) => Buffer;

/**
 * Loads its content on first read. A large diff creates many instances, so they share one `load`
 * function.
 */
export class LazyFileVersion implements FileVersion {
  readonly mode: FileMode;
  readonly id: string;
  readonly #path: string;
  readonly #load: ContentLoader;
  #bytes: Buffer | undefined;

  constructor(mode: FileMode, id: string, path: string, load: ContentLoader) {
    this.mode = mode;
    this.id = id;
    this.#path = path;
    this.#load = load;
  }

  read(): Buffer {
    this.#bytes ??= this.#load(this.#path, this.id);
    return this.#bytes;
  }
}

/**
 * Converts CRLF to LF unless `bytes` is binary. Latin-1 maps bytes to characters one to one, so no
 * other byte changes.
 */
export function normalizeLineEndings(bytes: Buffer): Buffer {
  return bytes.includes(0) || !bytes.includes(13)
    ? bytes
    : Buffer.from(bytes.toString("latin1").replaceAll("\r\n", "\n"), "latin1");
}

/** With the attribute `ident`, a checkout expands `$Id$` to the blob id, which a commit changes. */
const normalizeContent = (bytes: Buffer): Buffer =>
  normalizeLineEndings(
    bytes.includes("$Id: ")
      ? Buffer.from(bytes.toString("latin1").replace(/\$Id: [\da-f]{40,64} \$/g, "$Id$$"), "latin1")
      : bytes,
  );

/** Compares mode and content, ignoring line endings and the expansion of `$Id$`. */
export function isSameFileVersion(a: FileVersion | undefined, b: FileVersion | undefined): boolean {
  if (!a || !b) return a === b;
  if (a.mode !== b.mode) return false;
  return (
    a.id === b.id ||
    a.read().equals(b.read()) ||
    normalizeContent(a.read()).equals(normalizeContent(b.read()))
  );
}
