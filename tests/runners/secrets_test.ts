import assert from "node:assert/strict";
import * as fc from "fast-check";
import { Scrubber } from "../../base/secrets/scrubber.ts";
import { prepareTarget } from "../../runners/mod.ts";
import { defineSuite } from "../../suite/define_suite.ts";
import { project } from "../support/cli.ts";
import { modelServer } from "../support/model_server.ts";
import { which } from "../support/programs.ts";
import { failing, KEY, numbered, shell, takeOne, textUnder } from "./take.ts";

Deno.test("no secret reaches the store, the cache, a report or the terminal", async () => {
  const secrets = {
    MODEL_PASS_PHRASE: 'Kx7"9/qP+2 zW\\8mT4',
    ODD: "Hd82jWq0Zp1xC5",
    GITHUB_TOKEN: "ghp_9Xk2Lq8Zw4Rt7Yb1",
    LICENCE: "Tt61-Vb77-Qm02-Zz93",
    DB: "Pw4r8Zk2Qx",
  };
  await using server = modelServer(({ headers, body }) => {
    const echo = `${headers.authorization} ${encodeURIComponent(headers.authorization)} ${JSON.stringify(headers)}`;
    return body.messages[1].content === "q0"
      ? echo
      : failing(400, { error: { message: `${"x".repeat(480)} ${echo}` } });
  });
  const provider = { ...server.provider, api_key_env: "MODEL_PASS_PHRASE", header_env: { "x-odd": "ODD" } };
  const leak =
    `env >&2; grep -q q0 && printf '{"output": "%s", "trace": [{"type": "tool", "name": "t", "input": {"%s": "%s"}}]}' "$LICENCE" "$ODD" "$GITHUB_TOKEN $DATABASE_URL"`;
  using folder = project({
    ".env": `LICENCE=${secrets.LICENCE}\n`,
    "prompt.md": "Hi",
    "driftgate.yaml": {
      project: "p",
      targets: { baseline: { kind: "prompt", file: "prompt.md", provider }, candidate: shell(leak) },
      cases: numbered(2, { assertions: [{ type: "equals", value: "something else" }] }),
    },
  });
  const { LICENCE: _, DB, ...exported } = secrets;
  folder.env = { ...exported, DATABASE_URL: `postgres://app:${DB}@db/app` };
  const reports = ["html", "md", "json"].flatMap((type) => ["-o", `.driftgate/review.${type}`]);
  const { stdout, stderr, code } = await folder.cli("check", "--baseline-target", "baseline", "--cache", ...reports);
  const everything = stdout + stderr + textUnder(folder.path(".driftgate"));
  assert.notEqual(code, 0);
  for (const name of ["MODEL_PASS_PHRASE", "ODD", "GITHUB_TOKEN", "LICENCE", "DATABASE_URL"]) {
    assert.ok(everything.includes(`[redacted ${name}]`), name);
  }
  for (const part of ["Kx7", "8mT4", ...Object.values(secrets).slice(1).map((value) => value.slice(0, 8))]) {
    assert.ok(!everything.includes(part), part);
  }
});

Deno.test("a credential is known by its name, its place in a URL, or its header", async () => {
  const env = {
    SECRET_KEY_BASE: "Aa11Bb22",
    API_KEY_2: "Cc33Dd44",
    HF_TOKEN_READ: "Ee55Ff66",
    HOOK_URL: "http://127.0.0.1/hook/Gg77Hh88Gg77Hh88Gg77?sig=Ii99Jj00",
  };
  assert.doesNotMatch((await takeOne(() => Object.values(env).join(" "), { env })).output, /\d\d[A-Z]/);

  const target = {
    kind: "http",
    url: "http://app:Kk11Ll22@127.0.0.1/?api_key=Mm33Nn44",
    headers: { Authorization: "Bearer Oo55Pp66" },
  };
  const suite = await defineSuite({ targets: { target }, cases: numbered(1) });
  assert.doesNotMatch(
    JSON.stringify((await prepareTarget(suite, suite.targets[0], { dry: true })).info.settings),
    /\d\d[A-Z]/,
  );
});

Deno.test("a secret is scrubbed however an agent encodes or cuts it, and prose in .env is not", {
  ignore: !which("python3"),
}, async () => {
  const key = "Kx7!9/qP*2 zW(8mT4'Hd82jWq0";
  const [account, password] = ["Zm9Qb3JhY2xlS2V5MTIzNDU2Nzg5MA==", "p@ss/W0rd9"];
  const prose = "您好欢迎光临我们的商店请问需要什么帮助";
  const script = `
import base64, json, os, sys
from urllib.parse import quote, quote_plus
key = os.environ["SHOP_KEY"]
b64 = lambda text, encode=base64.b64encode: encode(text.encode()).decode()
if "q0" in sys.stdin.read():
    sys.exit("401 for Authorization: Basic " + b64("ann:" + os.environ["PIN_PASSWORD"]))
said = [b64("x" * n + key + "y") for n in range(3)] + [b64(key, base64.urlsafe_b64encode), quote(key), quote_plus(key)]
said += [key[:-1], key[1:], "${account}", "${password}", "Sq1Pw77x", "core.windows.net", os.environ["GREETING"]]
args = {"code": int(os.environ["DOOR_PASSCODE"]), "long": int(os.environ["LONG_TOKEN"]), "order": 4815162399}
print(json.dumps({"output": "\\n".join(said), "trace": [{"type": "tool", "name": "open", "input": args}]}))
`;
  using folder = project({
    ".env": `GREETING=${prose}\n`,
    "agent.py": script,
    "driftgate.yaml": { targets: { agent: { kind: "agent", command: ["python3", "agent.py"] } }, cases: numbered(2) },
  });
  folder.env = {
    SHOP_KEY: key,
    PIN_PASSWORD: "swordfish",
    DOOR_PASSCODE: "4815162342",
    LONG_TOKEN: "98765432109876543210987",
    AZURE_STORAGE_CONNECTION_STRING: `AccountName=shop;AccountKey=${account};EndpointSuffix=core.windows.net`,
    DB: `postgres://app:${encodeURIComponent(password)}@db/app`,
    SQL: "Server=db;User Id=app;Password=Sq1Pw77x;",
  };
  const { stdout, stderr } = await folder.cli("run");
  const [failed, answered] = (await folder.cli("show", "latest", "--json")).json.cases
    .map(({ samples }) => samples[0]);
  assert.match(failed.error, /Basic \w{0,6}\[redacted PIN_PASSWORD\]/);
  assert.ok(!(stdout + stderr).includes(btoa("ann:swordfish").slice(6, 14)));
  const lines = answered.output.split("\n");
  for (const line of lines.slice(0, 8)) assert.match(line, /^.{0,3}\[redacted SHOP_KEY\].{0,5}$/);
  assert.deepEqual(lines.slice(8), [
    "[redacted AZURE_STORAGE_CONNECTION_STRING]",
    "[redacted DB]",
    "[redacted SQL]",
    "core.windows.net",
    prose,
  ]);
  const { code, long, order } = answered.trace[0].input;
  assert.deepEqual([code, order], ["[redacted DOOR_PASSCODE]", 4815162399]);
  assert.match(long, /\[redacted LONG_TOKEN\]/);
});

Deno.test("base64 keeps no part of a secret, whatever surrounds it and wherever its lines wrap", () => {
  fc.assert(
    fc.property(fc.stringMatching(/^k[!-~]{8,150}7$/), fc.string(), fc.string(), (secret, before, after) => {
      const scrubber = new Scrubber();
      scrubber.add("x", secret);
      const encoded = btoa(before + secret + after);
      const left = scrubber.value(encoded).replaceAll("[redacted x]", "");
      assert.ok(left.length <= encoded.length - Math.floor(secret.length * 4 / 3) + 2);
      const wrapped = scrubber.value(encoded.replace(/.{76}/g, "$&\n")).replaceAll("[redacted x]", "");
      assert.ok(wrapped.length < left.length + 36);
    }),
    { seed: 5, numRuns: 200 },
  );
});

Deno.test("a name that differs from one in .env by a character stays in an answer", async () => {
  const sample = await takeOne(() => "orders-prod-eu2 orders-prod-eu1", { env: { PROD_DB: "orders-prod-eu1" } });
  assert.equal(sample.output, "orders-prod-eu2 [redacted PROD_DB]");
});

Deno.test("a leak is graded before it is removed", async () => {
  const sample = await takeOne(() => `the key is ${KEY}`, {
    defaults: { assertions: [{ type: "not_contains", value: "sk-test" }] },
  });
  assert.deepEqual([sample.passed, sample.output], [false, "the key is [redacted TEST_KEY]"]);
});

Deno.test("harmless values and settings stay in an answer", async () => {
  const env = {
    A_KEY: "test",
    B_TOKEN: "1",
    C_PASSWORD: "postgres",
    STAGE: "production",
    TOOL: "issue_refund_v2",
    COMPANY: "Acme Corporation",
    SENDER: "help@example.com",
    CHAT_MODEL: "claude-haiku-4-5",
    BASE_URL: "http://localhost:1234",
  };
  const answer = Object.values(env).join(" ");
  assert.equal((await takeOne(() => answer, { env })).output, answer);
});

Deno.test("a message keeps no eight characters of a secret, however it was spelt or cut", async () => {
  const secret = fc.stringMatching(/^[A-Z][0-9A-Z"\\/+= é]{12,40}[0-9]$/);
  const spelling = fc.constantFrom(String, JSON.stringify, encodeURIComponent);
  await fc.assert(
    fc.property(secret, spelling, fc.nat(20), fc.nat(60), (secret, spell, from, to) => {
      const scrubber = new Scrubber();
      scrubber.add("x", secret);
      const spelt = spell(secret);
      const message = scrubber.message(`got <${spelt.slice(from, to)}> and <${spelt}>`);
      assert.match(message, /^got <.*> and <"?\[redacted x\]"?>$/);
      for (let at = 1; at + 9 < spelt.length; at++) assert.ok(!message.includes(spelt.slice(at, at + 8)));
    }),
    { seed: 4, numRuns: 200 },
  );
});
