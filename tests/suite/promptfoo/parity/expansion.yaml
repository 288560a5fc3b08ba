prompts: ["{{greeting}} {{who}} {{ sizes | join('+') }}"]
providers: [echo]
defaultTest:
  vars: { greeting: Hello, sizes: [1, 2] }
  assert: [{ type: contains, value: 1+2 }]
tests:
  - vars: { greeting: [Hello, Salut], who: [Ana, Bo, Cy] }
    assert: [{ type: regex, value: "^Hello (Ana|Cy)" }]
  - vars: { who: nobody, sizes: [s, m] }
    options: { disableVarExpansion: true, disableDefaultAsserts: true }
    assert: [{ type: contains, value: s+m }]
  - vars: { who: everybody, sizes: [3] }
  - vars: { who: "friend of {{other}}", other: Di }
    assert: [{ type: contains, value: friend of Di }]
  - vars: { who: "file://data/name_*.txt" }
    assert: [{ type: contains, value: "Eve 1" }]
  - file://data/more_tests.yaml
  - file://data/more_tests.jsonl
