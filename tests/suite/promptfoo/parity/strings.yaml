prompts: ["{{text}}", "Reply: {{text}}!"]
providers: [echo]
tests:
  - { vars: { text: Bonjour }, assert: [{ type: contains, value: bonjour }] }
  - { vars: { text: Bonjour Ana }, assert: [{ type: icontains, value: bonjour }] }
  - { vars: { text: exact }, assert: [{ type: equals, value: exact }] }
  - { vars: { text: " padded" }, assert: [{ type: equals, value: padded }] }
  - { vars: { text: 42 }, assert: [{ type: equals, value: 42 }] }
  - { vars: { text: costs 1200 }, assert: [{ type: contains, value: 1200 }] }
  - { vars: { text: Dear Sam }, assert: [{ type: starts-with, value: Dear }] }
  - { vars: { text: order A-1234 }, assert: [{ type: regex, value: '[A-Z]-\d{4}$' }] }
  - { vars: { text: red and blue }, assert: [{ type: contains-all, value: [red, blue, Reply] }] }
  - { vars: { text: RED only }, assert: [{ type: contains-any, value: [red, blue] }] }
  - { vars: { text: RED again }, assert: [{ type: icontains-any, value: [red, blue] }] }
  - { vars: { text: RED BLUE }, assert: [{ type: icontains-all, value: "red, blue" }] }
  - { vars: { text: kitten }, assert: [{ type: levenshtein, value: sitting, threshold: 3 }] }
  - { vars: { text: one two three }, assert: [{ type: word-count, value: { max: 3 } }] }
  - { vars: { text: Paris, city: Paris }, assert: [{ type: equals, value: "{{city}}" }] }
  - { vars: { text: free }, assert: [{ type: cost, threshold: 0 }, { type: latency, threshold: 60000 }] }
