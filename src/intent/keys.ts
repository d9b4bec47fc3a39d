// Ed25519 keys, and signatures over a lock's canonical payload.
import {
  createPrivateKey,
  createPublicKey,
  generateKeyPairSync,
  type KeyObject,
  sign,
  verify,
} from "node:crypto";
import { computeSha256 } from "../system/file-version.ts";
import { readUserFile } from "../system/user-files.ts";
import { createIntentError } from "./errors.ts";
import type { IntentLock, LockSignature } from "./lock.ts";

const exportPublicPem = (key: KeyObject): string =>
  key.export({ type: "spki", format: "pem" }).toString();

function parseEd25519Key(parse: (pem: string) => KeyObject, pem: string): KeyObject | undefined {
  try {
    const key = parse(pem.replaceAll("\r\n", "\n"));
    return key.asymmetricKeyType === "ed25519" ? key : undefined;
  } catch {
    // The error for an invalid key differs between runtimes.
    return undefined;
  }
}

export function readKeyFile(file: string, kind: "public" | "private"): KeyObject {
  const pem = readUserFile(file);
  // Reject a private key where a public key is expected: a CI job that has the private key could
  // sign its own lock.
  const key =
    kind === "private"
      ? parseEd25519Key(createPrivateKey, pem)
      : pem.includes("PRIVATE")
        ? undefined
        : parseEd25519Key(createPublicKey, pem);
  if (!key) throw createIntentError("bad-key", { path: file, kind });
  return key;
}

export function generatePemKeyPair(): { privatePem: string; publicPem: string } {
  const { privateKey, publicKey } = generateKeyPairSync("ed25519");
  return {
    privatePem: privateKey.export({ type: "pkcs8", format: "pem" }).toString(),
    publicPem: exportPublicPem(publicKey),
  };
}

export function createLockSignature(privateKey: KeyObject, lock: IntentLock): LockSignature {
  const value = sign(null, Buffer.from(lock.canonical), privateKey).toString("base64");
  return { algorithm: "ed25519", publicKey: exportPublicPem(createPublicKey(privateKey)), value };
}

/** Verifies against `key`, which defaults to the public key embedded in `signature`. */
export function isSignatureValid(
  signature: LockSignature,
  lock: IntentLock,
  key = parseEd25519Key(createPublicKey, signature.publicKey),
): boolean {
  const value = Buffer.from(signature.value, "base64");
  return (
    key !== undefined &&
    value.length === 64 &&
    verify(null, Buffer.from(lock.canonical), key, value)
  );
}

/** Returns a short hash of the public key, for visual comparison. */
export const getKeyFingerprint = (publicPem: string): string =>
  computeSha256(publicPem.replace(/-----.*?-----|\s/g, "")).slice(0, 16);
