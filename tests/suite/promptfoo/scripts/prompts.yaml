prompts:
  - { id: "file://prompts.py:polite", label: polite, config: { greeting: Hello } }
  - { id: "file://prompts.py", label: program, config: { greeting: Hello } }
  - { id: "file://prompts.cjs", label: chat, config: { greeting: Hello } }
providers: [{ id: echo, label: mirror }]
tests:
  - vars: { name: Bo }
    options: { prefix: Never sent. }
    assert:
      - { type: contains, value: "Hello Bo, says mirror" }
      - { type: not-contains, value: Never sent }
