// Two requests are the same if a service cannot tell them apart. This is every spelling that counts as equal.
import { canonicalJson, isObject } from "../../../base/model/json.ts";

/** Members that say what the service does anyway. */
const USUAL = { stream: false, top_p: 1, presence_penalty: 0, frequency_penalty: 0, random_seed: null };

/** Gemini takes each name in snake case too, and the types of a schema in either case. */
const camelCase = (key) => key.replace(/_(\w)/g, (_, letter) => letter.toUpperCase());

function plain(value, path) {
  if (Array.isArray(value)) return value.map((item) => plain(item, path));
  if (!isObject(value)) return value;
  const isGemini = path.endsWith("generateContent");
  const members = Object.entries(value).flatMap(([key, member]) => {
    const simple = isGemini && key === "type" ? member.toLowerCase() : plain(member, path);
    const isEmpty = isObject(simple) && Object.keys(simple).length === 0 ||
      Array.isArray(simple) && simple.length === 0;
    const isUsual = USUAL[key] === member || (key === "format" && member.type === "text");
    return isEmpty || isUsual ? [] : [[isGemini ? camelCase(key) : key, simple]];
  });
  return Object.fromEntries(members);
}

function meaning({ path: written, key, body }) {
  const path = written.replaceAll("+", " ");
  const { input, system, messages } = body;
  // Each tool has its own words for a grader, unless the config gives them. Texts are embedded singly or together.
  const isOwnWording = body.model?.startsWith("grader-") && !JSON.stringify(messages).includes("OWN WORDS");
  if (isOwnWording) body = { ...body, system: undefined, messages: undefined };
  else if (typeof system === "string") body = { ...body, system: [{ type: "text", text: system }] };
  else if (path.endsWith("embeddings")) return [input].flat().map((text) => `${path} ${key} ${body.model} ${text}`);
  else if (typeof input === "string") body = { ...body, input: [{ role: "user", content: input }] };
  // Anthropic takes a text as it is, or as a list of one part.
  const text = canonicalJson({ path, key, body: plain(body, path) });
  return [
    path.endsWith("/messages") ? text.replace(/"content":\[\{"text":(".*?"),"type":"text"\}\]/g, '"content":$1') : text,
  ];
}

/** The distinct requests, in order. How often one is sent shows in the cells. */
export function meanings(requests) {
  return [...new Set(requests.flatMap(meaning))].sort();
}
