prompts: ["{{text}}"]
providers: [echo]
tests:
  - vars: { text: [alpha, beta, alpha beta, none] }
    threshold: 0.7
    assert: [{ type: contains, value: alpha, weight: 3 }, { type: contains, value: beta }]
  - vars: { text: advisory }
    assert: [{ type: contains, value: missing, weight: 0 }, { type: contains, value: advisory }]
  - vars: { text: zero threshold }
    threshold: 0
    assert: [{ type: contains, value: missing }]
  - vars: { text: no weight at all }
    threshold: 0.5
    assert: [{ type: contains, value: weight, weight: 0 }]
  - vars: { text: [one, one two, one two three] }
    assert:
      - type: assert-set
        threshold: 0.6
        assert: [{ type: contains, value: one }, { type: contains, value: two }, { type: contains, value: three }]
  - vars: { text: [x, x y, x z, z] }
    threshold: 0.6
    assert:
      - { type: assert-set, weight: 2, assert: [{ type: contains, value: x }, { type: contains, value: "y" }] }
      - { type: contains, value: z }
  - vars: { text: unchecked }
