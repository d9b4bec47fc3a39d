// The agent interface. A reply is never trusted: only changed files and test results count.

export const AGENT_ROLES = ["tester", "implementer", "refactorer"] as const;
export type AgentRole = (typeof AGENT_ROLES)[number];

/** The request types: the roles, the other requests of `rgr run`, and those of `rgr pair`. */
export const TURN_PURPOSES = [
  ...AGENT_ROLES,
  ...["mutation", "coverage", "lint"],
  ...[
    "scaffold",
    "contract",
    "attack",
    "suggestions",
    "candidate",
    "solution",
    "hint-where",
    "hint-approach",
    "hint-pseudocode",
  ],
];

export interface AgentTurn {
  role: AgentRole;
  /** The request type, by which a scripted agent selects its reply. Defaults to `role`. */
  purpose?: string;
  prompt: string;
  /** The working directory of an agent program. */
  root: string;
  /** Returns up to `maxBytes` of project files, for an agent without file system access. */
  getContext(maxBytes: number): Promise<string>;
  timeoutSeconds: number;
  /** Called with the process id when an agent program starts. */
  onStarted?(pid: number): void;
}

export interface FileEdit {
  path: string;
  mode: "rewrite" | "append";
  content: string;
}

export interface AgentReply {
  message: string;
  /** The edits requested by an agent without file system access. */
  files?: FileEdit[];
  commitMessage?: string;
  /** Set if the turn failed. Any changes that the agent made are still validated. */
  errorMessage?: string;
  /** The agent's complete output. */
  transcript: string;
}

export interface Agent {
  label: string;
  /** True if the agent edits the files under `AgentTurn.root` directly. */
  isProgram: boolean;
  runTurn(turn: AgentTurn): Promise<AgentReply>;
}
