description: Two wordings of a support reply, in three locales

# echo answers with the rendered prompt, so this runs offline. Name a model here to try real prompts.
providers: [echo]

prompts:
  - { id: "file://current.j2", label: baseline }
  - { id: "file://with_ticket.j2", label: candidate }

tests: file://tests.csv

# driftgate reports on each locale. promptfoo ignores this key.
slices: [locale]
