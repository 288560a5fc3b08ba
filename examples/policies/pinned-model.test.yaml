policy: pinned-model.policy.yaml
tests:
  - name: the approved model passes
    change: { candidate: { models: [gpt-5-mini-2025-08-07] } }
    expect: { verdict: pass }
  - name: a fallback to another model is blocked
    change: { candidate: { models: [gpt-5-mini-2025-08-07, gpt-4o] } }
    expect: { verdict: block, findings: [{ rule: pinned-model, message: gpt-4o }] }
  - name: a run that names no model is blocked
    expect: { verdict: block, findings: [pinned-model] }
