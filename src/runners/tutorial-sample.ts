// The project of `rgr tutorial`, and the files that its agent and its simulated user write.

type SampleFile = Record<"path" | "content", string>;

export interface TutorialSample {
  /** The content of the first commit. */
  files: Record<string, string>;
  modulePath: string;
  /** The successive versions of the module. */
  sources: Record<"stub" | "firstAttempt" | "working" | "limitChecked" | "refactored", string>;
  contract: SampleFile;
  /** The contract, edited to expect the bug of the first attempt. */
  tamperedContract: SampleFile;
  edgeCases: SampleFile[];
}
