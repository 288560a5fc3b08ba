prompts: ["Answer in {{form}}."]
providers:
  - id: openai:chat:gpt-4.1
    config:
      response_format: &schema
        type: json_schema
        json_schema:
          name: answer
          strict: true
          schema: &shape
            type: object
            properties: { refund: { type: boolean } }
            required: [refund]
            additionalProperties: false
  - { id: openai:chat:gpt-4o, config: { response_format: { type: json_object } } }
  - { id: openai:responses:gpt-4.1, config: { response_format: *schema } }
  - { id: openai:responses:gpt-4o, config: { response_format: { type: json_schema, name: flat, schema: *shape } } }
  - { id: anthropic:messages:claude-haiku-4-5, config: { output_format: { type: json_schema, schema: *shape } } }
  - { id: google:gemini-2.5-flash, config: { responseSchema: '{"type": "object"}' } }
  - { id: google:gemini-2.5-flash-lite, config: { generationConfig: { response_mime_type: application/json } } }
  - { id: azure:chat:support, config: { response_format: *schema } }
  - { id: mistral:mistral-small-latest, config: { response_format: *schema } }
  - { id: openrouter:some/model, config: { apiBaseUrl: "{{env.MODEL_URL}}", response_format: *schema } }
  - { id: ollama:chat:llama3, config: { format: *shape } }
tests:
  - vars: { form: [JSON, words] }
    assert:
      - type: is-json
      - { type: javascript, value: output.refund !== true, weight: 2 }
