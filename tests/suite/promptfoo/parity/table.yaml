prompts: ["{{text}}"]
providers: [echo]
tests: file://data/table.csv
