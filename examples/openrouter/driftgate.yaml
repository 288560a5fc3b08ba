# One prompt on two models. With OPENROUTER_API_KEY set:
# driftgate check --baseline-target baseline
project: triage
requests_per_minute: 120
targets:
  baseline:
    kind: prompt
    file: prompt.md
    provider: { type: openrouter, model: anthropic/claude-haiku-4.5, max_tokens: 1000 }
  candidate:
    kind: prompt
    file: prompt.md
    provider: { type: openrouter, model: openai/gpt-6-luna, max_tokens: 1000 }
cases:
  - id: double-charge
    input: I was charged twice this month.
    assertions: [{ type: contains, value: billing }]
  - id: locked-out
    input: My password reset link never arrives.
    assertions: [{ type: contains, value: account }]
