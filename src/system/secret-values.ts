// Selects the values of environment variables and env files that output must not show.

export interface Secret {
  value: string;
  /** True if the name or position marks `value` as a credential; false if it only may be one. */
  isCredential: boolean;
}

export type Variable = readonly [name: string, value: string | undefined];

/** Redacting a shorter value would remove ordinary words and numbers. */
export const MIN_CREDENTIAL_LENGTH = 6;
const MIN_VALUE_LENGTH = 8;

const CREDENTIAL_NAME =
  /secret|passw|passphrase|credential|(token|key|pass|[^d]pwd|auth|salt|cookie|dsn|signature|authorization|(?<![a-z])(pw|pat|pin|sig))s?(?![a-z])/i;
/** The variable describes a credential, or says where it is. */
const METADATA_NAME = /[_.-](file|path|dir|sock|ur[il]|name|type|header|provider|algorithm|ttl)$/i;
/** Variables that the shell, git, a CI host or a toolchain sets. */
const SYSTEM_NAME =
  /^(npm_|GITHUB_|GITLAB_|CI_|RUNNER_|GIT_|RGR_|LC_|XDG_|SSH_|TERM|LANG|LESS|LS_|BASH_|PS\d|GO[A-Z]+$|RUSTUP_)|^(USER(NAME)?|LOGNAME|HOSTNAME|TZ|EDITOR|PAGER)$|(PATH|PATHEXT|HOME|OPTS|OPTIONS|FLAGS|VERSION)$/i;
const PLACEHOLDER =
  /^(password|secret|change_?me|example|default|postgres(ql)?|testing|test[_-]?(key|token|secret|password)|undefined|(en|dis)abled|required|optional|\$\{?\w+\}?)$/i;
const PATH = /^([a-z]:\\|(~|\.\.?)?\/)[^+=]*$|^[\w.-]+(\/[\w.-]+)+\.\w+$/i;
/** A word, a number, a version, or a host and port. */
const ORDINARY_VALUE = /^([A-Z]?[a-z]{1,15}|[A-Z]{1,15}|v?[\d.:,-]{1,15}|[a-z][a-z.-]*:\d+)$/;
const URL_SCHEME = /^[a-z][\w+.:-]*:\/\//i;
const URL_PASSWORD = /:\/\/[^\s:/]*:(\S+)@/g;
/** Matches a field of a connection string, a query string, a list of options or a JSON object. */
const FIELD = /(?<![\w.-])([\w.-]+)(?:=|"\s*:\s*)(?:"((?:\\.|[^"\\])*)"|([^\s;&,"']+))/g;
const ASSIGNMENT =
  /^[ \t]*(?:export[ \t]+)?([\w.-]+)[ \t]*[=:][ \t]*(?:"((?:\\[\s\S]|[^"\\])*)"|'([^']*)'|`([^`]*)`|(.*))/gm;

/** Generated tokens mix letters and digits; words and numbers do not. */
export const looksGenerated = (text: string): boolean => /\d[a-z]|[a-z]\d+[a-z]/i.test(text);

const unescapeQuoted = (text: string): string =>
  text.replace(
    /\\([nrt"\\$])/g,
    (_, code: string) => ({ n: "\n", r: "\r", t: "\t" })[code] ?? code,
  );

/**
 * Returns every assignment in `text`. Loaders disagree on escapes, comments and repeated names, so
 * a name is listed once for each value that it can have.
 */
export function parseEnvFile(text: string): Variable[] {
  return [...text.replace(/^\uFEFF|\r(?=\n)/g, "").matchAll(ASSIGNMENT)].flatMap(
    ([, name = "", doubleQuoted, singleQuoted, backquoted, unquoted = ""]) => {
      const quoted = doubleQuoted ?? singleQuoted ?? backquoted;
      const values =
        quoted === undefined
          ? [unquoted.replace(/\s#.*/, ""), unquoted.replace(/#.*/, "")]
          : [quoted, unescapeQuoted(quoted)];
      return [...new Set(values)].map((value): Variable => [name, value]);
    },
  );
}

function decodeUrlComponent(text: string): string {
  return new URLSearchParams(`v=${text}`).get("v") ?? text;
}

const isCredentialName = (name: string): boolean =>
  CREDENTIAL_NAME.test(name) && !METADATA_NAME.test(name) && name !== "PWD";

/** Returns the credentials that are only a part of `value`. */
function findEmbeddedCredentials(value: string): string[] {
  const passwords = [...value.matchAll(URL_PASSWORD)].flatMap(([, password = ""]) => [
    password,
    decodeUrlComponent(password),
  ]);
  const fields = [...value.matchAll(FIELD)].flatMap(([, name = "", quoted, unquoted = ""]) =>
    isCredentialName(name) ? (quoted === undefined ? unquoted : unescapeQuoted(quoted)) : [],
  );
  return [...passwords, ...fields];
}

function findVariableSecrets(name: string, value: string): Secret[] {
  const toSecrets = (values: string[], isCredential: boolean): Secret[] =>
    values.map((item) => ({ value: item, isCredential }));
  const embedded = toSecrets(findEmbeddedCredentials(value), true);
  if (URL_SCHEME.test(value)) {
    // A webhook or a DSN has its token in the path or in the user name.
    const tokens = SYSTEM_NAME.test(name) ? [] : (value.match(/[\w-]{16,}(?![\w.-])/g) ?? []);
    return [...embedded, ...toSecrets(tokens, isCredentialName(name))];
  }
  // A Base64 key can start with a slash.
  const isPath = PATH.test(value) && !/^\/(?=.*\d)(?=.*[A-Z])[A-Za-z\d/]{31,}$/.test(value);
  if (isCredentialName(name) && !isPath && !/^GIT_CONFIG_KEY_/.test(name))
    return [...embedded, ...toSecrets([value, value.replace(/^(Bearer|Basic) /, "")], true)];
  const isOrdinary =
    isPath ||
    value.length < MIN_VALUE_LENGTH ||
    SYSTEM_NAME.test(name) ||
    ORDINARY_VALUE.test(value);
  return isOrdinary ? embedded : [...embedded, ...toSecrets([value], false)];
}

export function findSecrets(variables: Variable[]): Secret[] {
  return variables
    .flatMap(([name, value = ""]) => findVariableSecrets(name, value.trim()))
    .filter(({ value }) => value.length >= MIN_CREDENTIAL_LENGTH && !PLACEHOLDER.test(value));
}
