// Defines which comments are significant in Java.

import type { Token } from "../../syntax/lexer.ts";
import {
  createAmbiguity,
  extractSignificantTokens,
  type TriviaRules,
} from "../../syntax/trivia/rules.ts";

/**
 * Unicode escapes are translated before comments are parsed, so one can end a comment or fail to
 * compile. JBang reads uppercase directives.
 */
const DIRECTIVE =
  /(?<!\\)(?:\\\\)*\\u|^\/\/(?:DEPS|JAVA\w*|SOURCES|FILES|REPOS|\w+_OPTIONS)\s|^\/\/\/usr\//;

const isBackslash = ({ text }: Token): boolean => text === "\\";

export const javaTriviaRules: TriviaRules = {
  extractTokens: (tokens, text) =>
    extractSignificantTokens(tokens, text, {
      isDirective: (comment) => DIRECTIVE.test(comment.text),
    }),
  // A Unicode escape in code may open a comment or a string.
  findAmbiguity: (tokens) => createAmbiguity(tokens.find(isBackslash), "escape"),
};
