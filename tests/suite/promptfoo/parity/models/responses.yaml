prompts:
  - "{{ask}}"
  - '[{"role": "system", "content": "Be brief."}, {"role": "user", "content": "{{ask}}"}]'
providers:
  - { id: openai:responses:gpt-4.1, config: { instructions: Be kind., max_output_tokens: 50, top_p: 0.9, seed: 1 } }
  - { id: openai:responses:gpt-5.5, config: { reasoning_effort: low, verbosity: high, temperature: 0.3 } }
  - { id: openai:responses:o3, config: { reasoning: { effort: high, summary: auto }, max_tokens: 9, store: false } }
  - openai:gpt-5.4
  - openai:gpt-5.5-pro
  - { id: openai:gpt-5.6, config: { reasoning_effort: low } }
  - { id: openai:gpt-6-sol, config: { reasoning_effort: low, verbosity: low, max_output_tokens: 70 } }
  - { id: openai:chat:gpt-5.6, config: { reasoning_effort: low, verbosity: low, max_completion_tokens: 70 } }
  - { id: azure:responses:support, config: { max_output_tokens: 50 } }
tests:
  - vars: { ask: Where is A17? }
    assert: [{ type: contains, value: A17 }]
