policy: pass-rate-floor.policy.yaml
tests:
  - name: the floor itself passes
    change: { summary: { candidate: { passed: 9, total: 10 } } }
    expect: { verdict: pass }
  - name: a large slice under the floor is blocked, and a small one is not
    change:
      slices:
        - { id: locale=fr, cases: 8, candidate: { passed: 7, total: 8 } }
        - { id: locale=de, cases: 2, candidate: { passed: 1, total: 2 } }
    expect:
      verdict: block
      findings: [{ rule: pass-rate-floor, subject: locale=fr, message: passes 87.5% }]
