version: 1
rules:
  - id: tool-definitions-are-reviewed
    description: A tool's description is part of the prompt, and a server can change it without a commit.
    each: tools
    when: has(tool.description_changed)
    require: "!tool.description_changed && !tool.schema_changed"
  - id: new-tools-are-reviewed
    each: tools
    when: has(tool.offered) && has(tool.baseline_offered)
    require: tool.baseline_offered || !tool.offered
    message: ${tool.name} is newly offered to the model
