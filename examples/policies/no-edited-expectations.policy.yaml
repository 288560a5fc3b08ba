version: 1
rules:
  - id: no-redefined-cases # inherited, where it only warns
    description: A change to the prompt may not also edit the cases that judge it.
    level: block
    when: '"prompt" in changed'
