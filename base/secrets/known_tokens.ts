/** These rules report a whole URL or key file, of which only a part is secret, or let the text switch the search off. */
const UNUSED_RULES = /basicauth|database-connection-string|gcp|filter-comments/;

/** The tokens of well-known services in a text, as secretlint's rules know them. */
export async function knownTokensIn(content: string): Promise<string[]> {
  const { rules } = await import("@secretlint/secretlint-rule-preset-recommend");
  const tokens: string[] = [];
  // secretlint's own runner needs permission to read the whole environment, and a rule needs no more than this.
  const context = {
    report: ({ range }: { range: [number, number] }) => tokens.push(content.slice(...range)),
    createTranslator: () => () => ({}),
  };
  for (const rule of rules.filter(({ meta }) => !UNUSED_RULES.test(meta.id))) {
    await rule.create(context as never, { enableIDScanRule: true }).file?.({ content, filePath: "text" } as never);
  }
  return tokens;
}
