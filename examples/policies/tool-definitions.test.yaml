policy: tool-definitions.policy.yaml
tests:
  - name: a changed description is blocked
    change: { tools: [{ name: search, description_changed: true, schema_changed: false }] }
    expect: { verdict: block, findings: [tool-definitions-are-reviewed] }
  - name: a new tool is blocked before it is ever called
    change: { tools: [{ name: shell, offered: true, baseline_offered: false, baseline_calls: 0, candidate_calls: 0 }] }
    expect: { verdict: block, findings: [new-tools-are-reviewed] }
  - name: an unchanged tool passes
    change:
      tools: [{ offered: true, baseline_offered: true, description_changed: false, schema_changed: false }]
    expect: { verdict: pass }
