policy: no-new-powers.policy.yaml
tests:
  - name: new write, external and undeclared tools are blocked
    change:
      tools:
        - { name: delete_order, effect: write, status: added }
        - { name: send_email, effect: external, status: added }
        - { name: shell, effect: unknown, status: added }
    expect:
      verdict: block
      findings:
        - { rule: no-new-powers, subject: delete_order }
        - { rule: no-new-powers, subject: send_email }
        - { rule: no-new-powers, subject: shell }
  - name: a new read tool and an old write tool pass
    change:
      tools:
        - { name: find_order, effect: read, status: added }
        - { name: issue_refund, effect: write, status: kept }
    expect: { verdict: pass, findings: [] }
