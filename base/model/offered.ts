import { fingerprint } from "./digest.ts";
import { canonicalJson } from "./json.ts";
import type { Offered } from "./sample.ts";

/** What a model was offered, with a digest in place of each text. */
export interface OfferedDigests {
  /** Absent when they were not recorded. */
  system_prompts?: string[];
  /** Absent when they were not recorded. */
  tools?: { name: string; description: string; schema: string }[];
}

const MONTH = String.raw`(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?`;
const DAY = String.raw`\d\d?(?:st|nd|rd|th)?`;
const WEEKDAY = String.raw`(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? )?`;
const DATE = String.raw`\d{4}[-/]\d\d[-/]\d\d|\d\d?[./]\d\d?[./]\d{4}|(?:${MONTH} ${DAY}|${DAY} ${MONTH}),? \d{4}`;
const TIME = String.raw`\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AP]M)?(?:Z|[+-]\d\d:?\d\d)?`;
const UUID = String.raw`[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}`;

/** What an agent writes into its prompt anew on each run. A time alone, such as an opening hour, is not among it. */
const CHANGES_BY_ITSELF = new RegExp(String.raw`\b${WEEKDAY}(?:${DATE})(?:(?:T|,? | at )${TIME})?|\b${UUID}`, "g");

/** Equal for two texts or schemas that differ only in dates and UUIDs. */
export function offerDigest(value: unknown): string {
  return fingerprint(canonicalJson(value).replace(/\\[nt]/g, "$& ").replace(CHANGES_BY_ITSELF, "…"));
}

/** Most samples of a run were offered the same, and every outcome stays in memory, so they share one value. */
let latest: { text: string; digests: OfferedDigests } | undefined;

export function digestOffered(offered: Offered): OfferedDigests {
  const text = JSON.stringify(offered);
  if (latest?.text === text) return latest.digests;
  const digests = {
    system_prompts: offered.system_prompts?.map(offerDigest),
    tools: offered.tools?.map(({ name, description, schema }) => (
      { name, description: offerDigest(description), schema: offerDigest(schema) }
    )),
  };
  latest = { text, digests };
  return digests;
}
