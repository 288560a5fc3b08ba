prompts: ["{{text}}"]
providers: [echo]
tests:
  - vars: { text: [ab, abcdefgh] }
    assert: [{ type: javascript, value: output.length / 10, threshold: 0.5 }]
  - vars: { text: [yes it is, no it is not], word: "yes" }
    assert:
      - type: javascript
        value: |
          const pass = output.startsWith(context.vars.word);
          return { pass, score: pass ? 0.9 : 0.1, reason: "the first word" };
  - { vars: { text: zero }, assert: [{ type: javascript, value: "0" }] }
  - { vars: { text: "1,2,3" }, assert: [{ type: javascript, value: "const n = output.split(','); n.length === 3" }] }
  - { vars: { text: throws }, assert: [{ type: javascript, value: JSON.parse(output).ok }] }
  - vars: { text: [tiny, rather long] }
    assert: [{ type: javascript, value: "file://data/checks.cjs:isShort", config: { limit: 5 } }]
  - vars: { text: [LOUD, quiet] }
    assert: [{ type: python, value: output.isupper() }]
  - vars: { text: [a b, a b c d] }
    assert: [{ type: python, value: "file://data/checks.py", threshold: 0.75 }]
  - vars: { text: ['{"n": 3}', three] }
    assert:
      - type: python
        value: |
          data = json.loads(output)
          return data["n"] > 2
