version: 1
params: { max_cost_growth: 0.2 }
variables:
  cost_growth: growth(summary.baseline.cost_usd, summary.candidate.cost_usd)
rules:
  - id: cost-budget
    require: variables.cost_growth <= params.max_cost_growth
    message: >-
      cost rose ${percent(variables.cost_growth)} to ${fixed(summary.candidate.cost_usd, 2)} USD,
      and the limit is ${percent(params.max_cost_growth)}
