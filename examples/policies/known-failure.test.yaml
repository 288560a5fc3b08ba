policy: known-failure.policy.yaml
tests:
  - name: the known failure is waived through its last day
    now: 2030-06-30
    change: { cases: [{ id: refund-in-yen, status: failing }] }
    expect: { verdict: pass, waived: [every-case-passes] }
  - name: it blocks on the day after
    now: 2030-07-01
    change: { cases: [{ id: refund-in-yen, status: failing }] }
    expect: { verdict: block, findings: [every-case-passes] }
  - name: another failure is not waived
    now: 2030-01-01
    change: { cases: [{ id: greeting, status: failing }] }
    expect: { verdict: block }
