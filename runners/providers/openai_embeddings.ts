import { readUsage } from "../../traces/read_reply.ts";
import { listOf, type ModelApi, textOrNothing } from "./model_api.ts";

/** Embeddings, for assertions on similarity. The text of the reply is the list of vectors, one for each message. */
export const openaiEmbeddings: Pick<ModelApi, "path" | "request" | "read"> = {
  path: "/embeddings",

  request: ({ model }, { messages }) => ({ model, input: messages.map(({ content }) => content) }),

  read({ data, model, usage }) {
    const vectors = listOf(data).toSorted((a, b) => a?.index - b?.index).map((item) => item?.embedding);
    return {
      text: vectors.length > 0 ? JSON.stringify(vectors) : undefined,
      calls: [],
      model: textOrNothing(model),
      usage: usage ? readUsage({ output_tokens: 0, ...usage }) : undefined,
    };
  },
};
