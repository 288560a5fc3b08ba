# Grades fixed answers by their meaning, with real embeddings. `run.sh` starts the model.
project: paraphrases
targets:
  baseline:
    kind: prompt
    text: Answer the customer.
    provider: { type: mock, responses: [{ output: Your refund will arrive within five days. }] }
  reworded:
    kind: prompt
    text: Answer the customer.
    provider: { type: mock, responses: [{ output: You will get your refund in five days. }] }
  loose:
    kind: prompt
    text: Answer the customer.
    provider: { type: mock, responses: [{ output: Expect to be refunded in about 5 days. }] }
  off-topic:
    kind: prompt
    text: Answer the customer.
    provider: { type: mock, responses: [{ output: Your parcel will arrive within five days. }] }
  negated:
    kind: prompt
    text: Answer the customer.
    provider: { type: mock, responses: [{ output: We will not refund you in five days. }] }
cases:
  - id: refund
    input: When do I get my money back?
    assertions:
      - type: similar
        value: We refund you in five days.
        threshold: 0.7
        provider: { type: openai-compatible, base_url: "http://127.0.0.1:8472/v1", model: all-MiniLM-L6-v2 }
