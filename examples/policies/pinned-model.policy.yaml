version: 1
params:
  approved_models: [gpt-5.4-mini-2026-03-17]
rules:
  - id: pinned-model
    description: Every answer comes from an approved model, fallbacks and sub-agents included.
    require: size(candidate.models) > 0 && candidate.models.all(model, model in params.approved_models)
