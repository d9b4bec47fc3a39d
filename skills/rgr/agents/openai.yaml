interface:
  display_name: "Red, Green, Refactor"
  short_description: "Change code test first, through the rgr gate"
  default_prompt: "Use $rgr:rgr to make this change test first."
policy:
  allow_implicit_invocation: true
