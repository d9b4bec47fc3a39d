interface:
  display_name: "Close coverage gaps"
  short_description: "Add tests for uncovered code and surviving mutants"
  default_prompt: "Use $rgr:close-gaps to close the highest-ranked coverage gaps on this branch."
policy:
  allow_implicit_invocation: true
