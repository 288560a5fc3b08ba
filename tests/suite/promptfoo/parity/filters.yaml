prompts:
  - { raw: "Brief: {{text}}", label: "style:brief" }
  - { raw: "At length: {{text}}", label: "style:long" }
  - { raw: "{{text}}", label: bare }
providers:
  - { id: echo, label: everything }
  - { id: echo, label: styled, prompts: [style] }
tests:
  - { vars: { text: all }, assert: [{ type: contains, value: ":" }] }
  - { vars: { text: some prompts }, prompts: ["style:*"], assert: [{ type: contains, value: Brief }] }
  - { vars: { text: one provider }, providers: [styled], assert: [{ type: contains, value: length }] }
  - { vars: { text: one cell }, prompts: [bare], providers: [every*], assert: [{ type: equals, value: one cell }] }
