// The git settings that decide how files are checked out.

export const CONFIG_ARGS = [
  "config",
  "-z",
  "--get-regexp",
  "^(core\\.(autocrlf|eol|sparsecheckout)|filter\\..*|remote\\..*\\.promisor|extensions\\.partialclone)$",
];

export class GitConfig {
  readonly #values = new Map<string, string>();

  /** `entries` are those that git prints for `CONFIG_ARGS`. */
  constructor(entries: string[]) {
    for (const entry of entries) {
      const [key = "", value = "true"] = entry.split("\n");
      this.#values.set(key, value);
    }
  }

  get = (key: string): string | undefined => this.#values.get(key);
  isEnabled = (key: string): boolean => /^(true|yes|on|1)$/i.test(this.get(key) ?? "");

  /** Whether git downloads missing blobs on demand. */
  get isPartialClone(): boolean {
    return this.#values.keys().some((key) => /^(remote|extensions)\./.test(key));
  }
}
