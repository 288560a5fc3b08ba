prompts:
  - "Ask: {{ask}}"
  - '[{"role": "user", "content": {{ask | dump}}}]'
providers:
  - id: "{{env.MODEL_URL}}/app/json"
    config:
      method: POST
      headers: { Content-Type: application/json, Authorization: "Bearer {{env.OPENAI_API_KEY}}" }
      body: { message: "{{prompt}}", count: "{{count}}", nested: [{ ask: "{{ask}}" }], fixed: 1 }
      transformResponse: "(function () { if (json) return json.answer; return text; })()"
  - { id: http, config: { url: "{{env.MODEL_URL}}/app/json", method: POST, body: { message: "{{ask}}" } } }
  - id: http
    config:
      url: "{{env.MODEL_URL}}/app/json"
      method: POST
      headers: { Content-Type: application/json }
      body: '{"message": "{{ask}}", "count": {{count}}}'
      transformResponse: "(json, text) => ({ output: json.answer, metadata: { sources: json.sources } })"
  - id: http
    config:
      url: "{{env.MODEL_URL}}/app/json"
      method: POST
      body: { message: "{{ask}}" }
      transformResponse: "{ answer: json.answer, sources: json.sources }"
  - id: http
    config: { url: "{{env.MODEL_URL}}/app/json", method: POST, body: { message: "{{ask}}" }, transformResponse: json }
  - { id: http, config: { url: "{{env.MODEL_URL}}/app/text", method: GET, queryParams: { q: "{{ask}}" } } }
  - id: http
    config:
      url: "{{env.MODEL_URL}}/app/text"
      method: POST
      headers: { Content-Type: text/plain }
      body: "Q: {{ask}}"
      transformResponse: text.trim()
tests:
  - vars: { ask: "Is \"A17\" & B2\non its way?", count: 2 }
    assert:
      - { type: contains, value: A17 }
      - { type: javascript, value: 'context.metadata?.sources?.[0] === "a"', weight: 2 }
