interface:
  display_name: "Report coverage gaps"
  short_description: "Measure coverage and the mutation score"
  default_prompt: "Use $rgr:report-gaps to measure the coverage gaps and surviving mutants on this branch."
policy:
  allow_implicit_invocation: true
