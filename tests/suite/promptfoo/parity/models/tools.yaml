prompts: ["{{ask}}"]
providers:
  - id: openai:chat:gpt-4.1
    config:
      tool_choice: auto
      tools: &tools
        - type: function
          function: &refund
            name: refund
            description: Refunds an order
            parameters: &parameters { type: object, properties: { order: { type: string } }, required: [order] }
  - id: openai:responses:gpt-4.1
    config: { tools: [{ type: function, name: refund, parameters: *parameters }] }
  - { id: openai:responses:gpt-4o, config: { tools: *tools } }
  - { id: anthropic:messages:claude-haiku-4-5, config: { tools: [{ name: refund, input_schema: *parameters }] } }
  - { id: anthropic:messages:claude-sonnet-4-5, config: { tools: *tools, tool_choice: required } }
  - { id: google:gemini-2.5-flash, config: { tools: [{ functionDeclarations: [*refund] }] } }
  - { id: azure:chat:support, config: { tools: *tools } }
  - { id: openrouter:some/model, config: { apiBaseUrl: "{{env.MODEL_URL}}", tools: *tools } }
  - { id: mistral:mistral-small-latest, config: { tools: *tools } }
  - { id: ollama:chat:llama3, config: { tools: *tools } }
  - id: bedrock:converse:amazon.nova-pro-v1:0
    config: { endpoint: "{{env.MODEL_URL}}", region: us-east-1, tools: *tools }
tests:
  - vars: { ask: [Only talk., Only CALL., SAY so and CALL.] }
    assert:
      - { type: not-contains, value: refund }
      - { type: javascript, value: typeof output === "string", weight: 2 }
