policy: untrusted-content.policy.yaml
tests:
  - name: a write after reading a page is blocked
    change: { calls: [{ tool: fetch_page, effect: read }, { tool: send_email, effect: external }] }
    expect: { verdict: block, findings: [no-write-after-untrusted-content] }
  - name: a write before it passes
    change: { calls: [{ tool: send_email, effect: external }, { tool: fetch_page, effect: read }] }
    expect: { verdict: pass }
