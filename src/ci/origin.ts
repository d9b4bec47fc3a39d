// Where this copy of rgr came from, so that a pipeline can install the same one.
import fs from "node:fs";
import { Git } from "../git/git.ts";
import { getRgrInstallDirectory, getVersion, resolvePackagePath } from "../system/origin.ts";

export interface Origin {
  /** A repository that another machine can reach. */
  url: string | undefined;
  /** The commit, else the version's tag. */
  ref: string;
}

/**
 * As HTTPS, since a pipeline has no SSH key, and without the credentials that a remote's address
 * may hold.
 */
export function toPublicUrl(remote: string): string | undefined {
  const [, httpsAddress] = /^https:\/\/(?:[^/]*@)?([\w.:/~-]+)$/.exec(remote) ?? [];
  const [, host, repository] =
    /^(?:ssh:\/\/)?[\w.-]+@([\w.-]+)(?::\d+\/|[:/])([\w./~-]+)$/.exec(remote) ?? [];
  return httpsAddress ? `https://${httpsAddress}` : host && `https://${host}/${repository}`;
}

export function getOwnOrigin(): Origin {
  if (fs.existsSync(resolvePackagePath(".git"))) {
    const git = new Git(getRgrInstallDirectory());
    const ref = git.queryLine(["rev-parse", "HEAD"]);
    if (ref) return { url: toPublicUrl(git.queryLine(["config", "remote.origin.url"]) ?? ""), ref };
  }
  const recorded = resolvePackagePath("dist/origin.json");
  return fs.existsSync(recorded)
    ? JSON.parse(fs.readFileSync(recorded, "utf8"))
    : { url: undefined, ref: `v${getVersion()}` };
}
