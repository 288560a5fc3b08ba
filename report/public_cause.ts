/** What may be told of an error. All else in it can quote an input, an output or an assertion. */
const PUBLIC_FACTS = new RegExp(
  [
    /^Cannot (?:check|grade|capture|replay|read)\b(?: \w+(?= "|:))?/,
    /it (?:exited with code \d+|was ended by SIG\w+|timed out after \d+ ms|answered \d{3}\b|printed nothing|raised \w*(?:Error|Exception)\b)/,
    /where one JSON object with "output" was expected/,
    /the program "[\w./-]+" was not found/,
    /No module named '[\w.]+'|Cannot find (?:module|package) '[\w@./-]+'/,
    /\b[A-Z][a-z]+[A-Za-z]*Error\b|Connection refused/,
    /(?<=stderr: |\n)driftgate: .*/,
  ].map(({ source }) => source).join("|"),
  "g",
);

/** The cause of an errored sample for a log that others read, like `it exited with code 1; KeyError`. */
export function publicCause(error: string): string {
  const facts = [...new Set(error.match(PUBLIC_FACTS))].slice(0, 4);
  const told = facts.map((fact) => fact.replace(/^where (.*) was expected$/, "it did not print $1"));
  return [...told, "the stored run has the whole cause"].join("; ");
}
