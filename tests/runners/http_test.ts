import assert from "node:assert/strict";
import * as fc from "fast-check";
import { modelServer } from "../support/model_server.ts";
import { failing, KEY, numbered, take, takeOne } from "./take.ts";

const http = (server, more) => ({ kind: "http", url: server.url, ...more });

Deno.test("by default the case is posted, and the reply is read like an agent's", async () => {
  await using server = modelServer(() => ({ output: "ok", trace: "an id", usage: { inputTokens: 2 } }));
  const { output, trace, usage } = await takeOne(http(server));
  assert.deepEqual([output, trace, usage], ["ok", undefined, { input_tokens: 2 }]);
  const [{ body: { conversation_id, messages, ...body }, headers }] = server.requests;
  assert.match(conversation_id, /^[\da-f-]{36}$/);
  assert.deepEqual(messages, [{ role: "user", content: "hi" }]);
  assert.deepEqual(body, { case: { id: "one", input: "hi", variables: {} }, target: { label: "candidate" } });
  assert.equal(headers["content-type"], "application/json");
});

Deno.test("values arrive exactly, in the URL and in each kind of body", async () => {
  const texts = [
    '"\\\n',
    "{{ 7*7 }} {#",
    "${ENV:TEST_KEY}",
    "a&b=c/#?%20",
    ...await fc.sample(fc.string({ unit: "grapheme", minLength: 1 }), { seed: 1, numRuns: 30 }),
  ];
  const cases = texts.map((input, i) => ({ id: `c${i}`, input }));
  const form = { "Content-Type": "application/x-www-form-urlencoded" };
  const ways = [
    [{ body: { q: "<{{input}}>" } }, ({ body }) => body.q.slice(1, -1)],
    [{ body: '{"q": "{{input}}"}' }, ({ body }) => body.q],
    [{ body: "{{input}}" }, ({ body }) => body],
    [{ body: "{{input}}", headers: { "content-type": "text/plain" } }, ({ text }) => text],
    [{ body: { q: "{{input}}" }, headers: form }, ({ text }) => new URLSearchParams(text).get("q")],
    [{ body: "q={{input}}", headers: form }, ({ text }) => new URLSearchParams(text).get("q")],
    [{ method: "GET", url: "${ENV:BASE_URL}/?q={{input}}" }, ({ url }) => url.searchParams.get("q")],
    [{ method: "GET", url: "${ENV:BASE_URL}/?q={{ input | urlencode }}" }, ({ url }) => url.searchParams.get("q")],
  ];
  for (const [fields, read] of ways) {
    await using server = modelServer((request) => ({ output: read(request) }));
    const samples = await take(http(server, fields), { cases, env: { BASE_URL: server.url } });
    assert.deepEqual(samples.map(({ output, error }) => error ?? output), texts, JSON.stringify(fields));
  }
});

Deno.test("paths pick the parts of a reply, and what is absent is an error", async () => {
  const replies = [{ a: [{ text: 0 }], steps: [] }, { a: [] }, new Response("<html>Sign in</html>")];
  await using server = modelServer(({ body }) => replies[body.case.input[1]]);
  const response = { output_path: "a[0].text", trace_path: "steps" };
  const [zero, absent, page] = await take(http(server, { response }), { cases: numbered(3) });
  assert.deepEqual([zero.output, zero.trace], ["0", []]);
  assert.match(absent.error, /nothing at "a\[0\].text"/);
  assert.match(page.error, /not JSON\nbody: <html>Sign in/);
});

Deno.test("an error status is no output, unless the suite accepts it", async () => {
  for (const status of [401, 500]) {
    await using server = modelServer(() => failing(status, { output: "denied" }));
    assert.match((await takeOne(http(server))).error, new RegExp(`answered ${status}.*denied`));
    assert.equal((await takeOne(http(server, { accept_status: [status] }))).output, "denied");
  }
});

Deno.test("a service that may have acted is asked again only if the suite says so", async () => {
  const hang = ({ gone }) => gone;
  const rows = [
    [{}, () => failing(500), 1],
    [{}, hang, 1],
    [{}, () => failing(429), 2],
    [{ retry: true }, () => failing(500), 2],
    [{ retry: true }, hang, 2],
    [{ method: "GET" }, () => failing(503), 1],
  ];
  await Promise.all(rows.map(async ([fields, fault, requests]) => {
    await using server = modelServer((request, number) => number === 1 ? fault(request) : { output: "ok" });
    await take(http(server, { ...fields, timeout_ms: 1500 }));
    assert.equal(server.requests.length, requests, `${JSON.stringify(fields)} ${fault}`);
  }));
});

Deno.test("a header's variable must be set, and its refusal stops the run", async () => {
  await using server = modelServer(({ headers }) => failing(401, headers.authorization));
  const target = (name) => http(server, { headers: { Authorization: `Bearer \${ENV:${name}}` } });
  await assert.rejects(take(target("NO_SUCH_TOKEN")), /NO_SUCH_TOKEN is not set/);
  await assert.rejects(take(target("TEST_KEY")), { name: "InputError", message: /Bearer \[redacted TEST_KEY\]/ });
  assert.deepEqual(server.requests.map(({ headers }) => headers.authorization), [`Bearer ${KEY}`]);
});

Deno.test("after a 303, only the request for the result is retried", async () => {
  const replies = [new Response(null, { status: 303, headers: { location: "/result" } }), failing(429), {
    output: "ok",
  }];
  await using server = modelServer((_, number) => replies[number - 1]);
  assert.equal((await takeOne(http(server))).output, "ok");
  assert.deepEqual(server.requests.map(({ method }) => method), ["POST", "GET", "GET"]);
});
