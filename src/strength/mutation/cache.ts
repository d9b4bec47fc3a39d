// Caches mutant results, each with a digest of its inputs.

import type { RunnerInvocation } from "../../runners/contract.ts";
import type { Session } from "../../session/session.ts";
import { STORE_DIRECTORY, STORE_FORMAT_VERSION } from "../../store/layout.ts";
import {
  createArraySchema,
  createEnumSchema,
  createObjectSchema,
  type InferSchema,
  makeOptional,
  stringSchema,
} from "../../system/schema.ts";
import { RgrError } from "../../verdict/error.ts";
import { MutantInputHasher } from "./inputs.ts";
import type { MutantCandidate, MutantResult } from "./plan.ts";
import { MUTANT_STATUSES } from "./results.ts";

const CACHE_PATH = `${STORE_DIRECTORY}/mutation-cache.json`;
const MAX_ENTRIES = 50_000;

const entrySchema = createObjectSchema({
  mutant: stringSchema,
  inputs: stringSchema,
  status: createEnumSchema(MUTANT_STATUSES),
  killer: makeOptional(stringSchema),
});
const cacheSchema = createObjectSchema({
  version: createEnumSchema([STORE_FORMAT_VERSION]),
  entries: createArraySchema(entrySchema),
});
type CacheEntry = InferSchema<typeof entrySchema>;

export interface MutationCache {
  get(candidate: MutantCandidate): MutantResult | undefined;
  saveResults(results: [MutantCandidate, MutantResult][]): void;
}

const getMutantKey = ({ source, start, end, replacement }: MutantCandidate): string =>
  JSON.stringify([source.file, start, end, replacement]);

function readEntries({ store }: Session): CacheEntry[] {
  try {
    return store.readJson(CACHE_PATH, cacheSchema)?.entries ?? [];
  } catch (error) {
    if (error instanceof RgrError) return [];
    throw error;
  }
}

/**
 * Returns undefined if git tracks the cache file, in any letter case, because the branch then
 * controls its content.
 */
export function openMutationCache(
  session: Session,
  invocations: RunnerInvocation[],
): MutationCache | undefined {
  if (session.head.listPaths().some((path) => path.toLowerCase() === CACHE_PATH)) return undefined;
  const entries = new Map(readEntries(session).map((entry) => [entry.mutant, entry]));
  const inputs = new MutantInputHasher(session, invocations);
  return {
    get(candidate) {
      const entry = entries.get(getMutantKey(candidate));
      return entry && entry.inputs === inputs.getDigest(candidate.source.file, entry.killer)
        ? entry
        : undefined;
    },
    saveResults(results) {
      for (const [candidate, { status, killer }] of results) {
        const mutant = getMutantKey(candidate);
        entries.delete(mutant);
        entries.set(mutant, {
          mutant,
          inputs: inputs.getDigest(candidate.source.file, killer),
          status,
          killer,
        });
      }
      session.store.writeFile(
        CACHE_PATH,
        JSON.stringify({
          version: STORE_FORMAT_VERSION,
          entries: [...entries.values()].slice(-MAX_ENTRIES),
        }),
      );
    },
  };
}
