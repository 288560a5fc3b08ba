/** What an expression must give. One over untyped JSON can only be held to it as it runs. */
export interface Wanted {
  type: string;
  words: string;
  accepts(value: unknown): boolean;
}

export const BOOL: Wanted = { type: "bool", words: "true or false", accepts: (value) => typeof value === "boolean" };
export const INT: Wanted = {
  type: "int",
  words: "a whole number",
  accepts: (value) => typeof value === "bigint" || Number.isSafeInteger(value),
};
