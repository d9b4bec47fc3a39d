// Which values are secrets, and the forms in which runners print them.
import { expect, test } from "bun:test";
import { Redactor } from "../../src/system/redactor.ts";
import { findSecrets, parseEnvFile } from "../../src/system/secret-values.ts";

const TOKEN = "dummy7Qx9Lm2Zr8Kv4Tn6Wp1Hs3";
const createRedactor = (envFile, projectText = "") =>
  new Redactor(findSecrets(parseEnvFile(envFile)), (text) => projectText.includes(text));

test.each([
  ["API_KEY=dummy_value", "dummy_value"],
  ["\uFEFFexport dbPassword = 'dummy #1' # comment\r\n", "dummy #1"],
  ["DB_PWD=dummypw # comment\nDB_PWD=other", "dummypw"],
  ['SECRET="dummy\\"quoted"', 'dummy"quoted'],
  ['PRIVATE_KEY="dummy-line-1\r\ndummy-line-2"\r\n', "dummy-line-1\ndummy-line-2"],
  ['PRIVATE_KEY="dummy-line-1\\ndummy-line-2"', "dummy-line-2"],
  ["DATABASE_URL=postgres://app:dummy%40word@localhost/app", "dummy@word"],
  ["CACHE=redis://:dummy@word@localhost", "dummy@word"],
  ["DATABASE=Server=db;Password=dummypw;Port=1", "dummypw"],
  ['ACCOUNT={"client_secret": "dummypw"}', "dummypw"],
  ["AUTHORIZATION=Bearer dummypw", "dummypw"],
  [`HOOK=https://hooks.example.invalid/services/${TOKEN}`, TOKEN],
  [
    "AWS_SECRET=/Dummy7Qx9Lm2Zr8/Kv4Tn6Wp1Hs3Dummy7Qx9Lm",
    "/Dummy7Qx9Lm2Zr8/Kv4Tn6Wp1Hs3Dummy7Qx9Lm",
  ],
  ["STRIPE=dummy-value", "dummy-value"],
])("%j makes %j a secret", (envFile, value) => {
  expect(createRedactor(envFile).redactText(`got <${value}>.`)).toBe("got <[redacted]>.");
});

test.each([
  "PATH=/usr/local/bin:/usr/bin",
  "HOME=/home/developer",
  "PWD=/srv/fares",
  "NODE_ENV=development",
  "PORT=3000",
  "DB_HOST=localhost:5432",
  "DB_PASSWORD=test",
  "DB_PASSWORD=postgres",
  "API_URL=https://api.example.invalid/v1",
  "SSH_AUTH_SOCK=/tmp/agent.1234",
  "GOOGLE_APPLICATION_CREDENTIALS=config/account.json",
  "GIT_AUTHOR_NAME=Ada Lovelace",
  "GITHUB_SHA=0123456789abcdef0123456789abcdef01234567",
  "NODE_OPTIONS=--enable-source-maps",
  "RELEASE=2027.01.09",
])("%s is ordinary output", (line) => {
  expect(createRedactor(line).redactText(line)).toBe(line);
});

test.each([
  ["coloured", `\x1b[31m${TOKEN.slice(0, 4)}\x1b[7m${TOKEN.slice(4)}\x1b[0m`, "\x1b[31m*\x1b[0m"],
  ["wrapped", `E  '${TOKEN.slice(0, 25)}\nE    ${TOKEN.slice(25)}'\n`, "E  '*'\n"],
  ["truncated at the end", `'${TOKEN.slice(0, 6)}…'`, "'*…'"],
  ["truncated in the middle", `'${TOKEN.slice(0, 12)}...${TOKEN.slice(-7)}'`, "'*...*'"],
  ["edited, then truncated", `'${TOKEN.slice(0, 9)}!${TOKEN.slice(10, 16)}…'`, "'*!*…'"],
  ["cut without a mark", `a ${TOKEN.slice(3, 12)} b`, "a * b"],
  ["marked as different", `was:<${TOKEN.slice(0, 4)}[${TOKEN.slice(4)}]>`, "was:<*]>"],
  ["in a Basic header", `Basic ${btoa(`ab:${TOKEN}`)}`, "Basic YWI6*"],
  ["repeated", `${TOKEN}\n${TOKEN}${TOKEN}`, "*\n**"],
])("redacts a secret that is %s", (_, output, expected) => {
  expect(createRedactor(`TOKEN=${TOKEN}`).redactText(output)).toBe(
    expected.replaceAll("*", "[redacted]"),
  );
});

test.each([
  ["JSON", String.raw`a\"b\\c<d e`],
  ["nested JSON", String.raw`a\\\"b\\\\c<d e`],
  ["a single-quoted literal", String.raw`a"b\\c<d e`],
  ["XML", String.raw`a&quot;b\c&lt;d e`],
  ["a URL", "a%22b%5Cc%3Cd%20e"],
])("redacts a secret that is escaped for %s", (_, output) => {
  expect(createRedactor(String.raw`SECRET='a"b\c<d e'`).redactText(output)).toBe("[redacted]");
});

test("keeps the words that a secret contains", () => {
  const output = "in development mode, the signing key is unset";
  expect(createRedactor("SECRET=development-signing-key").redactText(output)).toBe(output);
});

test("keeps a value that the project spells out, unless it is a credential in a message", () => {
  const text = "Fare Service, dummypw";
  const redactor = createRedactor("APP=Fare Service\nPASSWORD=dummypw", text);
  expect([redactor.redactText(text), redactor.redactName(text)]).toEqual([
    "Fare Service, [redacted]",
    text,
  ]);
});

test("redacts a long value, whole or truncated", () => {
  const value = Array.from({ length: 3000 }, (_, index) => `k${index}`).join("");
  const output = `${value} ${value.slice(0, 20)}...${value.slice(-20)}`;
  expect(createRedactor(`KEY=${value}`).redactText(output)).toBe(
    "[redacted] [redacted]...[redacted]",
  );
});
