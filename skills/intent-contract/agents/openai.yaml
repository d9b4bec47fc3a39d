interface:
  display_name: "Intent contract"
  short_description: "Agree on goal and scope before planning"
  default_prompt: "Use $rgr:intent-contract to draft a boundary for this request, and wait for my approval before you plan."
policy:
  allow_implicit_invocation: true
