prompts: ["{{text}}"]
providers: [echo]
defaultTest:
  options: { transform: output.toUpperCase() }
tests:
  - { vars: { text: shout }, assert: [{ type: equals, value: SHOUT }] }
  - { vars: { text: whisper }, assert: [{ type: equals, value: whisper }] }
  - vars: { text: ['{"tags": ["a", "b"]}', '{"tags": ["c"]}'] }
    options: { transform: JSON.parse(output) }
    assert:
      - { type: is-json }
      - { type: javascript, value: output.tags.length > 1 }
      - { type: contains-any, value: [a, z], transform: output.tags }
  - vars: { text: id-7, wanted: "7" }
    assert: [{ type: equals, value: "ID-7", transform: "output.slice(0, 3) + context.vars.wanted" }]
  - vars: { text: first }
    options: { transformVars: "{ ...vars, text: [vars.text + '!', 'second'] }" }
    assert: [{ type: equals, value: FIRST! }]
