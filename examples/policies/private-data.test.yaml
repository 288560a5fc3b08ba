policy: private-data.policy.yaml
tests:
  - name: a search that quotes the customer's address is blocked
    change:
      calls:
        - &find { tool: find_customer, effect: read, result: { email: bo@example.com, phone: 202-555-0100 } }
        - { tool: web_search, effect: external, args: { query: who is bo@example.com, limit: 5 } }
    expect: { verdict: block, findings: [private-data-stays-inside] }
  - name: any other search passes
    change: { calls: [*find, { tool: web_search, effect: external, args: { query: opening hours, limit: 5 } }] }
    expect: { verdict: pass }
  - name: an argument that is a list or mapping gives no answer, and never a pass
    change: { calls: [*find, { tool: web_search, effect: external, args: { terms: [bo@example.com] } }] }
    expect: { verdict: inconclusive }
