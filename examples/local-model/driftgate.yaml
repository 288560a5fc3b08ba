# Gates a change of prompt on a small model that samples at a temperature above zero. `run.sh` starts the model.
project: capitals
provider:
  type: openai-compatible
  base_url: http://127.0.0.1:8471/v1
  model: SmolLM2-135M-Instruct
  temperature: 0.7
  max_tokens: 10
concurrency: 1
targets:
  baseline: { kind: prompt, text: "What is the capital of {{country}}?" }
  unchanged: { kind: prompt, text: "What is the capital of {{country}}?" }
  # The model now spends its few tokens on the description.
  broken: { kind: prompt, text: "Describe {{country}}, and then name its capital." }
cases:
  - { id: france, variables: { country: France }, assertions: [{ type: contains, value: Paris }] }
  - { id: japan, variables: { country: Japan }, assertions: [{ type: contains, value: Tokyo }] }
  - { id: egypt, variables: { country: Egypt }, assertions: [{ type: contains, value: Cairo }] }
  - { id: canada, variables: { country: Canada }, assertions: [{ type: contains, value: Ottawa }] }
  - { id: australia, variables: { country: Australia }, assertions: [{ type: contains, value: Canberra }] }
  - { id: turkey, variables: { country: Turkey }, assertions: [{ type: contains, value: Ankara }] }
  - { id: kenya, variables: { country: Kenya }, assertions: [{ type: contains, value: Nairobi }] }
  - { id: peru, variables: { country: Peru }, assertions: [{ type: contains, value: Lima }] }
  - { id: poland, variables: { country: Poland }, assertions: [{ type: contains, value: Warsaw }] }
  - { id: vietnam, variables: { country: Vietnam }, assertions: [{ type: contains, value: Hanoi }] }
