policy: tool-allow-list.policy.yaml
tests:
  - name: a tool off the list is blocked, even if the baseline called it
    change: { tools: [{ name: find_order }, { name: shell }] }
    expect: { verdict: block, findings: [{ rule: only-allowed-tools, subject: shell }] }
  - name: a tool that is no longer called does not matter
    change: { tools: [{ name: shell, status: removed }] }
    expect: { verdict: pass }
  - name: the list is a parameter
    params: { allowed_tools: [shell] }
    change: { tools: [{ name: shell }] }
    expect: { verdict: pass }
