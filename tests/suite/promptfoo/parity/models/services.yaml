# Vertex and Perplexity are missing because promptfoo cannot be pointed at a loopback server for them.
prompts: ['[{"role": "system", "content": "Be brief."}, {"role": "user", "content": "{{ask}}"}]']
providers:
  - openai:gpt-4.1
  - id: openai:chat:local
    config: { max_tokens: 9, seed: 1, stop: [END], reasoning_effort: low, passthrough: { min_p: 0.1 }, timeout: 900 }
  - { id: openai:chat, config: { model: gpt-4o, omitDefaults: true } }
  - anthropic:claude-haiku-4-5
  - anthropic:messages:claude-opus-4-7
  - { id: anthropic:messages:claude-sonnet-4-5, config: { temperature: 0.2, top_k: 5, stop_sequences: [END] } }
  - id: anthropic:messages:claude-sonnet-4-6
    config: { max_tokens: 4000, thinking: { type: enabled, budget_tokens: 2000 }, effort: low }
  - {
      id: google:gemini-2.5-flash,
      config: { safetySettings: [{ category: HARM_CATEGORY_HARASSMENT, threshold: BLOCK_NONE }] },
    }
  - { id: google:gemini-3.5-flash-lite, config: { temperature: 0.2 } }
  - id: google:gemini-2.5-flash-lite
    config:
      {
        temperature: 0.2,
        maxOutputTokens: 9,
        topP: 0.9,
        max_tokens: 5,
        generationConfig: { thinkingConfig: { thinkingBudget: 0 } },
      }
  - azure:chat:support
  - {
      id: azureopenai:chat:thinker,
      config: { apiVersion: "2024-10-21", isReasoningModel: true, max_completion_tokens: 9 },
    }
  - id: bedrock:converse:amazon.nova-pro-v1:0
    config: { endpoint: "{{env.MODEL_URL}}", region: us-east-1, max_tokens: 9, temperature: 0.2, top_p: 0.9 }
  - { id: mistral:mistral-small-latest, config: { random_seed: 1, safe_prompt: true } }
  - { id: xai:grok-3, config: &there { apiBaseUrl: "{{env.MODEL_URL}}" } }
  - { id: fireworks:accounts/fireworks/models/small, config: *there }
  - { id: cerebras:gpt-oss-120b, config: { <<: *there, max_completion_tokens: 9 } }
  - litellm:team-model
  - { id: groq:llama-3.1-8b-instant, config: *there }
  - { id: groq:openai/gpt-oss-20b, config: { <<: *there, max_tokens: 900, reasoning_effort: low } }
  - { id: togetherai:some/model, config: { <<: *there, top_k: 5, max_tokens: 9 } }
  - { id: deepseek:deepseek-chat, config: *there }
  - { id: openrouter:some/model, config: { <<: *there, provider: { zdr: true } } }
  - ollama:chat:llama3
  - {
      id: ollama:chat:qwen3:4b,
      config: { num_ctx: 8192, num_predict: 9, temperature: 0.2, think: false, max_tokens: 5 },
    }
tests:
  - vars: { ask: Where is A17? }
    assert: [{ type: contains, value: A17 }]
