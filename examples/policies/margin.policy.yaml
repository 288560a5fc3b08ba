# The default rules block a fall that is proven. This one also holds back a change until a large fall is ruled out.
version: 1
params: { margin: 0.05 }
rules:
  - id: fall-ruled-out
    description: The samples rule out that the pass rate fell by more than the margin.
    level: inconclusive
    require: summary.delta_low >= -params.margin
    message: a fall of ${percent(-summary.delta_low)} is not ruled out, so add cases or raise --repeat
