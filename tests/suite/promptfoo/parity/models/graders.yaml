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
  - { vars: { ask: agrees }, assert: [{ type: factuality, value: It comes., provider: openai:chat:grader-C }] }
  - { vars: { ask: disagrees }, assert: [{ type: factuality, value: It is lost., provider: openai:chat:grader-D }] }
  - vars: { ask: subset }
    options: { factuality: { subset: 0.4 } }
    assert: [{ type: model-graded-factuality, value: It comes today., provider: openai:chat:grader-A }]
  - { vars: { ask: closed }, assert: [{ type: model-graded-closedqa, value: Names the order }] }
  - { vars: { ask: criteria }, assert: [{ type: g-eval, value: [Is clear, Is brief], threshold: 0.75 }] }
  - { vars: { ask: strict criterion }, assert: [{ type: g-eval, value: Is clear, threshold: 0.9 }] }
  - vars: { ask: faithful, query: Where?, context: &context The order is A17. The shop is closed. }
    assert: [{ type: context-faithfulness, threshold: 0.6 }]
  - vars: { ask: recalled, query: Where?, context: *context }
    assert: [{ type: context-recall, value: It is A17. It is late., threshold: 0.5 }]
  - vars: { ask: relevant, query: Where?, context: *context }
    assert: [{ type: context-relevance, threshold: 0.5 }]
  - vars: { ask: answered, query: Where is my refund? }
    options: { provider: { text: openai:chat:grader-0.9, embedding: openai:embedding:large } }
    assert: [{ type: answer-relevance, threshold: 0.5 }]
  - { vars: { ask: [REFUSE, help] }, assert: [{ type: is-refusal }] }
