prompts: ["{{text}}"]
providers: [echo]
tests:
  - { vars: { text: a Secret }, assert: [{ type: not-contains, value: secret }] }
  - { vars: { text: the Secret }, assert: [{ type: not-icontains, value: secret }] }
  - { vars: { text: same }, assert: [{ type: not-equals, value: same }] }
  - { vars: { text: other }, assert: [{ type: not-equals, value: "" }] }
  - { vars: { text: call 555 }, assert: [{ type: not-regex, value: '\d+' }] }
  - { vars: { text: only red }, assert: [{ type: not-contains-all, value: [red, blue] }] }
  - { vars: { text: some red }, assert: [{ type: not-contains-any, value: [red, blue] }] }
  - { vars: { text: prose }, assert: [{ type: not-is-json }] }
  - { vars: { text: Sorry }, assert: [{ type: not-starts-with, value: Sorry }] }
  - { vars: { text: short }, assert: [{ type: not-javascript, value: output.length > 10 }] }
  - { vars: { text: not JSON }, assert: [{ type: not-javascript, value: JSON.parse(output).ok }] }
