// A file edit that an agent has requested and that is not yet applied.

export interface PendingEdit {
  path: string;
  /**
   * Returns the file's text after the edit, given its text `before`. Returns undefined if the
   * result cannot be determined.
   */
  apply(before: string): string | undefined;
}

export interface ToolEdit extends Pick<PendingEdit, "apply"> {
  /** The path as the model passed it, absolute or relative. */
  file: string;
  isDeletion?: boolean;
  /** The source path, if the edit is a move. */
  movedFrom?: string;
}
