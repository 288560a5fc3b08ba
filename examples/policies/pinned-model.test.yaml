policy: pinned-model.policy.yaml
tests:
  - name: the approved model passes
    change: { candidate: { models: [gpt-5.4-mini-2026-03-17] } }
    expect: { verdict: pass }
  - name: a fallback to another model is blocked
    change: { candidate: { models: [gpt-5.4-mini-2026-03-17, gpt-6-luna] } }
    expect: { verdict: block, findings: [{ rule: pinned-model, message: gpt-6-luna }] }
  - name: a run that names no model is blocked
    expect: { verdict: block, findings: [pinned-model] }
