// Lists the changed files that no proof covers: templates, styles, migrations and config.

import { listChangedPaths } from "../../git/tree.ts";
import type { Session } from "../../session/session.ts";

const DOCUMENTATION_PATH =
  /^docs?\/|(^|\/)(README|CHANGE(LOG|S)|LICEN[CS]E|NOTICE|AUTHORS)(\.(md|rst|adoc|txt))?$/;
const MARKUP_FILE = /\.(mdx?|rst|adoc)$/i;
/** Markup in these directories is part of the product. */
const PRODUCT_DIRECTORY = /(^|\/)(src|lib|app|templates?|views?|prompts?|resources)\//;

const isDocumentPath = (path: string): boolean =>
  DOCUMENTATION_PATH.test(path) || (MARKUP_FILE.test(path) && !PRODUCT_DIRECTORY.test(path));

/** A change to these files needs no Red, because they are neither source nor on the test side. */
export function listUnprovenFiles({ base, head, classifier }: Session): string[] {
  const hasSourcePartChanged = (path: string): boolean => {
    const getPart = classifier.getSplitter(path)?.getSourcePart;
    return !getPart || getPart(base.readText(path)) !== getPart(head.readText(path));
  };
  return listChangedPaths(
    base,
    head,
    (path) => classifier.getKind(path) === "other" && !isDocumentPath(path),
  ).filter(hasSourcePartChanged);
}
