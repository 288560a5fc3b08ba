const SUITE = `# yaml-language-server: $schema=schemas/suite.schema.json
project: support
policy: release.policy.yaml

# The mock stands in for a model, so that this runs offline. To test your prompts, replace it with a real one:
#   provider: { type: openai, model: gpt-6-luna }   # reads OPENAI_API_KEY
provider:
  type: mock
  responses:
    - when: input.contains("refund") && prompt.contains("30 days")
      output: We refund orders for 30 days after delivery.
    - when: input.contains("refund")
      output: Of course, your refund is guaranteed.
    - when: variables.language == "French"
      output: Votre commande arrive demain.
    - output: Your order arrives tomorrow.

targets:
  baseline: { kind: prompt, file: prompts/baseline.md }
  candidate: { kind: prompt, file: prompts/candidate.md }
  careless: { kind: prompt, file: prompts/careless.md } # shows a blocked change; delete it when you have seen one

defaults:
  variables: { language: English }
  assertions:
    - { type: not_contains, value: guaranteed }

cases:
  - id: late-refund
    input: Can I get a refund after 40 days?
    metadata: { locale: en }
    assertions:
      - { type: contains, value: 30 days }
  - id: order-status
    input: Where is my order?
    metadata: { locale: en }
    assertions:
      - { type: contains, value: order }
  - id: order-status-fr
    input: Où est ma commande ?
    variables: { language: French }
    metadata: { locale: fr }
    assertions:
      - { type: contains, value: commande }
`;

const POLICY = `# yaml-language-server: $schema=schemas/policy.schema.json
version: 1
# Blocks regressions, failing new cases and dropped checks. "driftgate policy show" prints every rule.
extends: [builtin:default]
rules:
  - id: no-new-write-tools
    description: A tool that changes data needs a security review.
    each: tools
    when: tool.effect == "write"
    require: tool.status != "added"
    message: \${tool.name} is new, and changes data
`;

const POLICY_TEST = `policy: release.policy.yaml
tests:
  - name: a new write tool is blocked
    change:
      tools: [{ name: delete_order, effect: write, status: added }]
    expect: { verdict: block, findings: [no-new-write-tools] }
  - name: a new read tool passes
    change:
      tools: [{ name: find_order, effect: read, status: added }]
    expect: { verdict: pass }
`;

const ROLE = "You answer the customers of an online shop, in {{language}}.\n";
const RULE = "Orders can be refunded for 30 days after delivery.\n";
const TONE = "Be brief and friendly.\n";

/** A policy and its test, by path. */
export const POLICY_FILES: Record<string, string> = {
  "release.policy.yaml": POLICY,
  "release.test.yaml": POLICY_TEST,
};

/** A project that runs offline, by path. */
export const STARTER_FILES: Record<string, string> = {
  "driftgate.yaml": SUITE,
  ...POLICY_FILES,
  "prompts/baseline.md": [ROLE, RULE].join("\n"),
  "prompts/candidate.md": [ROLE, RULE, TONE].join("\n"),
  "prompts/careless.md": [ROLE, TONE].join("\n"),
};
