version: 1
params: { floor: 0.9, min_cases: 5 }
rules:
  - id: pass-rate-floor
    description: Holds overall, and in each slice that is large enough to tell.
    each: groups
    when: group.id == "all" || group.cases >= params.min_cases
    require: group.candidate.pass_rate >= params.floor
    message: passes ${percent(group.candidate.pass_rate)}, under the floor of ${percent(params.floor)}
