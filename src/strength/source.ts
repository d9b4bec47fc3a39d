// Reads a source file as text, and creates modified versions of it.
import buffer from "node:buffer";
import fs from "node:fs";
import path from "node:path";
import type { Tree } from "../git/tree.ts";
import type { Session } from "../session/session.ts";
import { createFileVersion, type FileVersion } from "../system/file-version.ts";
import { decodeUtf8, getBasename } from "../system/files.ts";

export interface SourceText {
  file: string;
  text: string;
  /** Returns a version of the file with `text`, in the original encoding. */
  withText(text: string): FileVersion;
}

const BOM = "\ufeff";

export function readSourceText(tree: Tree, file: string): SourceText {
  const version = tree.get(file);
  const bytes = version?.read() ?? Buffer.alloc(0);
  // Latin-1 round-trips every byte, so a mutant of a non-UTF-8 file has no other differences.
  const encoding = buffer.isUtf8(bytes) ? "utf8" : "latin1";
  const content = bytes.toString(encoding);
  const bom = content.startsWith(BOM) ? BOM : "";
  return {
    file,
    text: content.slice(bom.length),
    withText: (text) => createFileVersion(Buffer.from(bom + text, encoding), version?.mode),
  };
}

/** Bypasses the tree, which would cache the content. */
export const readWorkingTreeText = ({ repository }: Session, file: string): string =>
  decodeUtf8(fs.readFileSync(path.join(repository.root, file)));

/** Returns the part of the basename that a source file and its test file share. */
export const getSubjectStem = (file: string): string =>
  getBasename(file)
    .replace(/^test_|([._](test|spec)|Tests?)?\.\w+$/g, "")
    .toLowerCase();
