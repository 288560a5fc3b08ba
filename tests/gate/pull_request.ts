// A repository with a suite on `main`, and a pull request in its working tree.
import { project } from "../support/cli.ts";

export const TRUSTING = ["--against", "main", "--policy-ref", "main"];

export async function repository(files) {
  const folder = project({ ".gitignore": ".driftgate\n", ...files });
  const commit = async () => {
    await folder.git("add", "-A");
    await folder.git("commit", "-qm", "base");
  };
  await folder.git("init", "-q", "-b", "main");
  await commit();
  return {
    ...folder,
    commit,
    /** Commits an export of today's behaviour, for `--baseline baseline.jsonl`. */
    async export(...flags) {
      await folder.cli("run");
      await folder.cli("export", "latest", "-o", "baseline.jsonl", ...flags);
      await commit();
    },
    /** The exit code and what blocks, each finding like `no-regressions refund`. Hashes in ids are left out. */
    async check(...flags) {
      const { code, json, stderr } = await folder.cli("check", "--json", ...flags);
      const blocking = json.findings?.filter(({ level, waived }) => level === "block" && !waived) ?? [];
      const blockers = blocking.map(({ rule, subject }) => `${rule} ${subject.replace(/-[\da-f]{8}$/, "")}`);
      return { code, blockers, json, stderr };
    },
  };
}

/**
 * A model on loopback. `lenient` passes any output, `strict` those that speak of 30 days, and `retired` is gone once
 * `retire` is called. Asked anything but a rubric, each echoes its prompt.
 */
export function models() {
  const requests = [];
  let retired = false;
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const { model, messages } = await request.json();
    const text = messages.map(({ content }) => content).join("\n");
    const grades = text.includes("<rubric>");
    requests.push({ model, grades });
    if (model === "retired" && retired) {
      return Response.json({ error: { code: "model_not_found", message: "No such model" } }, { status: 404 });
    }
    const pass = model === "lenient" || /30 days/.test(text.split("<rubric>")[0]);
    const content = grades ? JSON.stringify({ pass, reason: "so it is" }) : text;
    return Response.json({ choices: [{ message: { content }, finish_reason: "stop" }] });
  });
  const base_url = `http://127.0.0.1:${server.addr.port}`;
  return {
    requests,
    retire: () => retired = true,
    native: (model) => ({ type: "openai-compatible", base_url, model }),
    promptfoo: (model) => ({ id: `openai:chat:${model}`, config: { apiBaseUrl: base_url, apiKeyRequired: false } }),
    [Symbol.asyncDispose]: () => server.shutdown(),
  };
}
