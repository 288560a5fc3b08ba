policy: no-edited-expectations.policy.yaml
tests:
  - name: editing a case along with the prompt is blocked
    change:
      changed: [prompt, assertions]
      cases: [{ id: late-refund, redefined: true }]
    expect: { verdict: block, findings: [no-redefined-cases] }
  - name: editing a case alone passes
    change:
      changed: [assertions]
      cases: [{ id: late-refund, redefined: true }]
    expect: { verdict: pass }
