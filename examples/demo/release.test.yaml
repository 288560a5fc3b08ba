policy: release.policy.yaml
tests:
  - name: a new write tool is blocked
    change:
      tools: [{ name: delete_order, effect: write, status: added }]
    expect: { verdict: block, findings: [no-new-write-tools] }
  - name: a new read tool passes
    change:
      tools: [{ name: find_order, effect: read, status: added }]
    expect: { verdict: pass }
