// The PHP language definition. It has no reader, so it serves only coverage analysis.

import type { Language } from "../../syntax/language.ts";
import loaders from "./loaders.cjs";

export const php: Language = {
  extensions: ["php"],
  getName: () => "php",
  lineComment: "//",
  ...loaders,
};
