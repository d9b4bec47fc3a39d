// The errors (exit code 2) that ci/ can throw, by their stable codes.
import { defineErrors } from "../verdict/error.ts";

export const createCiError = defineErrors({
  "job-exists": ({ path }: { path: string }) => ({
    message: "a CI job file with different content already exists, and was not overwritten",
    path,
    steps: [{ when: "To regenerate it, rename or delete it and rerun the command" }],
  }),
  "no-pull-request": () => ({
    message: "not running in a GitHub pull request or GitLab merge request pipeline",
    steps: [{ when: "To generate the CI job", command: "rgr init --ci github" }],
  }),
  "no-token": ({ variable }: { variable: string }) => ({
    message: `the environment variable ${variable} is not set; the API request requires it`,
    steps: [{ when: "Set it to a token with read access, then rerun the command" }],
  }),
  "api-failed": ({ url, cause }: { url: string; cause: string }) => ({
    message: `API request failed: ${cause}`,
    detail: url,
    steps: [
      { when: "Check the token's permissions and the service's status, then rerun the command" },
    ],
  }),
});
