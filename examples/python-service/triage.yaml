- role: system
  content: You answer support tickets for {{product}}. Refunds are possible within 30 days.
- role: user
  content: "{{question}}"
