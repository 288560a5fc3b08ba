prompts: ["{{text}}"]
providers: [echo]
assertionTemplates:
  order: { type: is-json, value: { $ref: "#/definitions/order" } }
definitions:
  order: { type: object, required: [id], properties: { id: { type: integer }, mail: { type: string, format: email } } }
tests:
  - { vars: { text: '{"id": 1}' }, assert: [{ $ref: "#/assertionTemplates/order" }] }
  - { vars: { text: '{"id": "1"}' }, assert: [{ $ref: "#/assertionTemplates/order" }] }
  - { vars: { text: '{"id": 2, "mail": "none"}' }, assert: [{ $ref: "#/assertionTemplates/order" }] }
  - { vars: { text: '{"total": 3}' }, assert: [{ type: is-json, value: "file://data/schema.json" }] }
  - { vars: { text: '{"sum": 3}' }, assert: [{ type: is-json, value: "file://data/schema.json" }] }
  - { vars: { text: "null" }, assert: [{ type: is-json }] }
  - { vars: { text: 'Here: {"id": 3}' }, assert: [{ type: is-json }] }
  - { vars: { text: 'Here: {"id": 4}.' }, assert: [{ type: contains-json }] }
  - { vars: { text: '{"a": 1} and {"total": 2}' }, assert: [{ type: contains-json, value: { required: [total] } }] }
  - { vars: { text: 'Only {"a": 1}' }, assert: [{ type: contains-json, value: { required: [total] } }] }
  - { vars: { text: no object }, assert: [{ type: contains-json }] }
  - { vars: { text: '{"b": 2, "a": 1}' }, assert: [{ type: equals, value: { a: 1, b: 2 } }] }
  - { vars: { text: '{"a": 1}' }, assert: [{ type: equals, value: { a: 1, b: 2 } }] }
