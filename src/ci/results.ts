// The results of `rgr init --ci` and `rgr approved`.

export interface CiJobResult {
  command: "init --ci";
  files: string[];
  pinned: string;
  repository: string | undefined;
  host: "github" | "gitlab";
  include?: string;
  /** True if the job includes commands that install the project's dependencies. */
  installs: boolean;
}

export interface ApprovalResult {
  command: "approved";
  label: string | undefined;
  by: string | undefined;
}
