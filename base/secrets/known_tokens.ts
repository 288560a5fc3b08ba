/** These rules report a whole URL, of which only the password is secret, or let the text switch the search off. */
const UNUSED_RULES = /basicauth|database-connection-string|filter-comments/;

/** The tokens of well-known services in a text, as secretlint knows them. */
export async function knownTokensIn(content: string): Promise<string[]> {
  const { lintSource } = await import("@secretlint/core");
  const preset = await import("@secretlint/secretlint-rule-preset-recommend");
  const rules = preset.rules
    .filter((rule) => !UNUSED_RULES.test(rule.meta.id))
    .map((rule) => ({ id: rule.meta.id, rule, options: { enableIDScanRule: true } }));
  const { messages } = await lintSource({
    source: { content, filePath: "text", contentType: "text" },
    options: { config: { rules }, noPhysicFilePath: true },
  });
  return messages.map(({ range }) => content.slice(...range));
}
