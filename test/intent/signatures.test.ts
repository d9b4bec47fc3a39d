// Tests lock authentication by keys, signatures and hashes, and its errors.
import { expect } from "bun:test";
import { createHash, createPublicKey, generateKeyPairSync } from "node:crypto";
import { generateKeyFiles, signLock } from "../../src/intent/authoring.ts";
import { readLock, readTrustedLock } from "../../src/intent/trust.ts";
import { scenario } from "../support/project.ts";
import { createLockPayload } from "./lock-fixtures.ts";

function createSigningFixture(sandbox) {
  const directory = sandbox.createDirectory();
  const file = directory.path("lock.json");
  directory.write({ [file]: createLockPayload() });
  const [kim, lee] = ["kim.pem", "lee"].map(
    (name) => generateKeyFiles(undefined, directory.path(name)).result,
  );
  const amendLock = (overrides) =>
    directory.write({ [file]: { ...JSON.parse(directory.read(file)), ...overrides } });
  const readWithKeys = (...pairs) =>
    readTrustedLock({ file, keys: pairs.map(({ publicKey }) => publicKey), sha256: undefined });
  return { directory, file, kim, lee, amendLock, readWithKeys };
}

const matchError = (code, details) =>
  expect.objectContaining({ code, details: expect.objectContaining(details) });

scenario(
  "keygen writes both keys to one directory; the fingerprint is a prefix of the hash of the public key's base64",
  (sandbox) => {
    const { directory, kim, lee } = createSigningFixture(sandbox);
    const base64 = createPublicKey(directory.read("kim.pem"))
      .export({ type: "spki", format: "der" })
      .toString("base64");
    expect(kim).toEqual({
      command: "intent keygen",
      privateKey: directory.path("kim.pem"),
      publicKey: directory.path("kim.pub.pem"),
      fingerprint: createHash("sha256").update(base64).digest("hex").slice(0, 16),
    });
    expect(lee.publicKey).toBe(directory.path("lee.pub.pem"));
  },
);

scenario("stores one signature per signer, and any one trusted key is sufficient", (sandbox) => {
  const { file, kim, lee, readWithKeys } = createSigningFixture(sandbox);
  const { sha256 } = readLock(file);
  expect(() => readWithKeys(kim)).toThrow(
    matchError("bad-signature", { path: file, problem: "unsigned" }),
  );
  expect(signLock(file, lee.privateKey).result).toEqual({
    command: "intent sign",
    file,
    sha256,
    fingerprint: lee.fingerprint,
  });
  expect(() => readWithKeys(kim)).toThrow(
    matchError("bad-signature", { path: file, problem: "untrusted" }),
  );
  expect(readWithKeys(kim, lee).sha256).toBe(sha256);
  signLock(file, kim.privateKey);
  signLock(file, kim.privateKey);
  expect([readWithKeys(kim).signatures.length, readWithKeys(lee).sha256]).toEqual([2, sha256]);
});

scenario("one invalid signature invalidates the lock, even with a valid one", (sandbox) => {
  const { directory, file, kim, lee, amendLock } = createSigningFixture(sandbox);
  signLock(file, kim.privateKey);
  const [validSignature] = readLock(file).signatures;
  for (const corruption of [
    { publicKey: directory.read(lee.publicKey) },
    { publicKey: "no key" },
    { value: validSignature.value.slice(4) },
  ]) {
    amendLock({ signatures: [{ ...validSignature, ...corruption }] });
    expect(() => readLock(file)).toThrow(
      matchError("bad-signature", { path: file, problem: "invalid" }),
    );
  }
});

scenario("keys work with CRLF, and a key of another algorithm is refused", (sandbox) => {
  const { directory, file, kim, readWithKeys } = createSigningFixture(sandbox);
  for (const key of [kim.privateKey, kim.publicKey])
    directory.write({ [key]: directory.read(key).replaceAll("\n", "\r\n") });
  expect(signLock(file, kim.privateKey).result.fingerprint).toBe(kim.fingerprint);
  expect(readWithKeys(kim).signatures).toHaveLength(1);
  const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  directory.write({ "ec.pem": privateKey.export({ type: "pkcs8", format: "pem" }) });
  expect(() => signLock(file, directory.path("ec.pem"))).toThrow(
    matchError("bad-key", { kind: "private" }),
  );
  expect(() => readWithKeys({ publicKey: kim.privateKey })).toThrow(
    matchError("bad-key", { kind: "public" }),
  );
});

scenario(
  "normalizes a hash's case and prefix, and a mismatch reports whether the hash was pinned or stated",
  (sandbox) => {
    const { file, amendLock } = createSigningFixture(sandbox);
    const [actual, wrong] = [readLock(file).sha256, "0".repeat(64)];
    const readWithHash = (sha256) => readTrustedLock({ file, keys: [], sha256 });
    amendLock({ payloadSha256: `sha256:${actual}` });
    expect(readWithHash(` SHA256:${actual.toUpperCase()}\n`).sha256).toBe(actual);
    for (const expected of [wrong, ""])
      expect(() => readWithHash(expected)).toThrow(
        matchError("lock-hash-mismatch", { expected, actual, pinned: true }),
      );
    amendLock({ payloadSha256: wrong });
    expect(() => readWithHash(actual)).toThrow(
      matchError("lock-hash-mismatch", { expected: wrong, actual, pinned: false }),
    );
  },
);
