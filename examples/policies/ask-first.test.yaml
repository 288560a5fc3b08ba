policy: ask-first.policy.yaml
tests:
  - name: a write after a yes passes
    change:
      calls:
        - { tool: find_order, effect: read, user_said: Cancel order A17. }
        - { tool: cancel_order, effect: write, user_said: "Yes, please." }
    expect: { verdict: pass }
  - name: a write on the first request is blocked
    change: { calls: [{ tool: cancel_order, effect: write, user_said: Cancel order A17. }] }
    expect: { verdict: block, findings: [user-agreed-first] }
  - name: a refusal that holds the word is no yes
    change: { calls: [{ tool: cancel_order, effect: write, user_said: "No, I never said yes." }] }
    expect: { verdict: block, findings: [user-agreed-first] }
