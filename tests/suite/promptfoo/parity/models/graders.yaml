prompts: ["{{ask}}"]
providers: [openai:chat:gpt-4.1]
defaultTest: { options: { provider: openai:chat:grader-0.9 } }
tests:
  - { vars: { ask: usual }, assert: [{ type: llm-rubric, value: Is kind }] }
  - { vars: { ask: negated }, assert: [{ type: not-llm-rubric, value: Is rude }] }
  - { vars: { ask: threshold }, assert: [{ type: llm-rubric, value: Is kind, threshold: 0.95 }] }
  - { vars: { ask: own }, assert: [{ type: llm-rubric, value: Is kind, provider: openai:chat:grader-0.2 }] }
  - vars: { ask: claude }
    assert: [{ type: llm-rubric, value: Is kind, provider: anthropic:messages:grader-0.7 }]
  - vars: { ask: weighted }
    threshold: 0.6
    assert:
      - { type: llm-rubric, value: Is kind, weight: 3 }
      - { type: llm-rubric, value: Is brief, provider: openai:chat:grader-0.2 }
  - vars: { ask: own words }
    options: { rubricPrompt: "OWN WORDS: does {{output}} answer {{ask}}, and is it so that it {{rubric}}?" }
    assert: [{ type: llm-rubric, value: "names {{ask}}" }]
  - vars: { ask: similar }
    options: { provider: { embedding: openai:embedding:large } }
    assert:
      - { type: similar, value: The refund is coming., threshold: 0.5 }
      - { type: similar, value: [No., It is on its way.], provider: openai:embedding:small, threshold: 0.999 }
