project: support
provider: { type: mock }
targets:
  served: { kind: prompt, prompt: triage@current }
  candidate: { kind: prompt, prompt: triage@2 }
cases:
  - id: mentions-refunds
    variables: { product: Acme, question: Can I have a refund? }
    assertions: [{ type: contains, value: refund }]
