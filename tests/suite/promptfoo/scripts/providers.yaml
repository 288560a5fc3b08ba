# Every test here and in prompts.yaml also passes under `promptfoo eval`.
prompts: [{ raw: "Ask {{topic}}", label: ask, config: { tone: dry } }]
providers:
  - { id: "file://provider.py", label: plain, config: { shop: "file://shop.json" } }
  - { id: "python:provider.py:later", label: async, config: { shop: "file://shop.json" } }
  - { id: "file://provider.cjs", label: class, config: { shop: { name: Acme } } }
tests:
  - { path: "file://cases.py", config: { topics: [tea, rice] } }
  - file://cases.mjs
  - file://cases.cjs:more
defaultTest:
  assert:
    - { type: javascript, value: "output.said === `Ask ${context.vars.topic}`" }
    - { type: javascript, value: "output.told.join() === `Acme,${context.vars.topic},dry,Ask {` + '{topic}}'" }
    - { type: cost, threshold: 0.5 }
