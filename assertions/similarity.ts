import * as v from "valibot";
import { tryJson } from "../base/model/json.ts";
import type { Provider } from "../base/model/provider.ts";
import type { GradingContext } from "./types.ts";

const NO_VECTORS = "the provider did not give one embedding for each text";

/** The cosine between the embedding of `text` and that of each of the `others`, from one call. */
export async function similarities(
  text: string,
  others: string[],
  context: GradingContext,
  provider: Provider,
): Promise<number[]> {
  const texts = [text, ...others].map((content) => ({ role: "user", content }));
  const answer = await context.ask(texts, { ...provider, api: "embeddings" });
  const [own, ...vectors] = v.parse(v.array(v.array(v.number())), tryJson(answer.output), { message: NO_VECTORS });
  const scores = vectors.map((other) => dot(own, other) / Math.sqrt(dot(own, own) * dot(other, other)));
  if (scores.length !== others.length || !scores.every(Number.isFinite)) throw new Error(NO_VECTORS);
  return scores;
}

function dot(a: number[], b: number[]): number {
  return a.length === b.length ? a.reduce((sum, x, i) => sum + x * b[i], 0) : NaN;
}
