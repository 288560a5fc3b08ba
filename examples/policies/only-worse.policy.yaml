version: 1
extends: [verify-first.policy.yaml]
rules:
  - { id: verify-before-refund, only: new }
  - { id: refund-within-total, only: increase }
