// The boundary template that `rgr intent draft` writes. Placeholders in angle brackets must be
// replaced before it compiles.

export function createBoundaryDraft(request: string, base: string): string {
  const quoted = (request.trim() || "<the request, word for word>")
    .split(/\r?\n/)
    .map((line) => `> ${line}`.trimEnd());
  return `# Boundary
Base: ${base}

## Request
${quoted.join("\n")}

## Required changes
- D-001: <what will be true afterwards, as a user would see it>

## Invariants
- I-001: <what must stay true>

## Does not count
- N-001: <a tempting substitute for the real thing>

## Authorized changes
| ID | Path | Ops | Serves | Forbidden |
|---|---|---|---|---|
| AC-001 | <a source path or glob> | ADD, MODIFY | D-001 | |
| AC-002 | <a test path or glob> | ADD | D-001 | |
| AC-003 | <a path to deny> | NONE | | |

## Proofs
| ID | Proves | Command |
|---|---|---|
| P-001 | D-001, I-001 | <a command that fails unless they hold> |

## Stop and ask
- S-001: <a discovery that needs a new decision>

## Most harmful reading
<the worst change that would still comply with all of the above>
`;
}

export const BOUNDARY_PLACEHOLDERS: readonly string[] =
  createBoundaryDraft("", "").match(/<[^>]+>/g) ?? [];
