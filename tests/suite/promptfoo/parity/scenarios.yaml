prompts: ["file://data/prompts.txt", "file://data/chat.json"]
providers: [echo]
defaultTest:
  vars: { tone: warm, language: English }
  assert: [{ type: not-contains, value: rude }]
tests:
  - vars: { phrase: 'say "hi"' }
    assert: [{ type: contains, value: 'say "hi"' }]
scenarios:
  - config:
      - vars: { language: French }
        assert: [{ type: contains, value: French }]
      - vars: { language: German, tone: rude }
    tests:
      - vars: { phrase: good morning }
        assert: [{ type: starts-with, value: Translate }]
      - vars: { phrase: good night, tone: calm }
