// The clouds' libraries look for credentials on the network. So each test gives them loopback or switches that source
// off, and runs only where there is no other network, as in the namespace that `.ci/run` makes.
import assert from "node:assert/strict";
import { textUnder } from "../runners/take.ts";
import { certificateIn } from "../support/certificate.ts";
import { exec, project } from "../support/cli.ts";
import { bedrockReply, geminiReply } from "../support/cloud_replies.ts";
import { modelServer } from "../support/model_server.ts";

const INSTALLED = Deno.env.get("DRIFTGATE_TEST_FRAMEWORKS");
const ignore = !INSTALLED || Deno.networkInterfaces().some(({ name }) => name !== "lo");

const TOKEN = "tok-Hs72kQ0pXb93LmWz51Ve";
const SECRET = "sec-Yt64nB1cRd85JkUq20Gf";
const NO_METADATA = {
  AWS_EC2_METADATA_DISABLED: "true",
  METADATA_SERVER_DETECTION: "none",
  AZURE_TOKEN_CREDENTIALS: "EnvironmentCredential",
};

const BEDROCK = { type: "bedrock", model: "us.amazon.nova-pro-v1:0", region: "eu-west-1" };
const VERTEX = { type: "vertex", model: "gemini-3.8-flash", project: "acme", region: "us-east5" };
const AZURE = { type: "azure", model: "support" };

/** Runs two cases through the CLI, in a home that holds only `files`. The model repeats the token that let it in. */
async function run(provider, { files, env } = {}) {
  const text = `you sent ${TOKEN}`;
  const claude = { content: [{ type: "text", text }], stop_reason: "end_turn" };
  const replies = { bedrock: bedrockReply([{ text }]), vertex: geminiReply([{ text }]), azure: text };
  await using server = modelServer(() => provider.model.startsWith("claude") ? claude : replies[provider.type]);
  const cases = ["a", "b"].map((id) => ({ id, input: id, assertions: [{ type: "contains", value: "you sent" }] }));
  const candidate = { kind: "prompt", text: "Be brief.", provider: { ...provider, base_url: server.url } };
  using folder = project({ ...files, "driftgate.yaml": { project: "test", targets: { candidate }, cases } });
  const XDG_CACHE_HOME = Deno.env.get("XDG_CACHE_HOME") ?? `${Deno.env.get("HOME")}/.cache`;
  folder.env = { ...NO_METADATA, HOME: folder.dir, XDG_CACHE_HOME, ...env };
  const { code, stdout, stderr } = await folder.cli("run");
  const kept = server.requests.length > 0 ? textUnder(folder.path(".driftgate")) : "";
  assert.doesNotMatch(stdout + stderr + kept, new RegExp(`${TOKEN}|${SECRET}`));
  return { code, stderr, requests: server.requests };
}

async function signedIn(provider, options) {
  const { code, stderr, requests } = await run(provider, options);
  assert.deepEqual([code, requests.length], [0, 2], stderr);
  return requests[0];
}

const BOTOCORE_SIGNATURE = `
import json, sys
from botocore.auth import SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials
url, headers, body, secret = json.loads(sys.argv[1])
request = AWSRequest("POST", url, headers, body.encode())
request.context["timestamp"] = headers["x-amz-date"]
auth = SigV4Auth(Credentials("AKIDEXAMPLE", secret), "bedrock", "eu-west-1")
print(auth.signature(auth.string_to_sign(request, auth.canonical_request(request)), request))`;

async function assertSigned({ url, headers, text }) {
  const [, names, signature] = /^AWS4-HMAC-SHA256 Credential=AKIDEXAMPLE\/.*SignedHeaders=(.*), Signature=(\w+)$/
    .exec(headers.authorization);
  const signed = Object.fromEntries(names.split(";").map((name) => [name, headers[name]]));
  const request = JSON.stringify([url, signed, text, SECRET]);
  const { stdout, stderr } = await exec([`${INSTALLED}/bin/python`, "-c", BOTOCORE_SIGNATURE, request], {});
  assert.deepEqual([signature, headers["x-amz-security-token"]], [stdout.trim(), TOKEN], stderr);
}

Deno.test(
  "Bedrock gets botocore's signature, by keys in .env, a profile or a container's role",
  { ignore },
  async () => {
    const keys = `AWS_ACCESS_KEY_ID=AKIDEXAMPLE\nAWS_SECRET_ACCESS_KEY=${SECRET}\nAWS_SESSION_TOKEN=${TOKEN}\n`;
    const arn = "arn:aws:bedrock:eu-west-1:123456789012:application-inference-profile/abc";
    await assertSigned(await signedIn({ ...BEDROCK, model: arn }, { files: { ".env": keys } }));

    const files = { ".aws/credentials": `[evals]\n${keys.replace(/^\w+/gm, (name) => name.toLowerCase())}` };
    await assertSigned(await signedIn(BEDROCK, { files, env: { AWS_PROFILE: "evals" } }));

    await using roles = modelServer(() => (
      { AccessKeyId: "AKIDEXAMPLE", SecretAccessKey: SECRET, Token: TOKEN, Expiration: "2999-01-01T00:00:00Z" }
    ));
    await assertSigned(await signedIn(BEDROCK, { env: { AWS_CONTAINER_CREDENTIALS_FULL_URI: roles.url } }));
    assert.equal(roles.requests.length, 1);
  },
);

Deno.test("Vertex gets the token of a workload identity, for Gemini and for Claude", { ignore }, async () => {
  await using google = modelServer(({ method }) =>
    method === "GET" ? { value: "of-the-job" } : { access_token: TOKEN, token_type: "Bearer", expires_in: 3600 }
  );
  const files = {
    ".env": "GOOGLE_APPLICATION_CREDENTIALS=identity.json\n",
    "identity.json": {
      type: "external_account",
      audience: "//iam.googleapis.com/locations/global/workforcePools/ci/providers/ci",
      subject_token_type: "urn:ietf:params:oauth:token-type:jwt",
      token_url: google.url,
      credential_source: { url: google.url, format: { type: "json", subject_token_field_name: "value" } },
    },
  };
  const models = "projects/acme/locations/us-east5/publishers";
  const gemini = await signedIn(VERTEX, { files });
  assert.deepEqual([gemini.url.pathname, gemini.headers.authorization, google.requests.length], [
    `/v1beta1/${models}/google/models/gemini-3.8-flash:generateContent`,
    `Bearer ${TOKEN}`,
    2,
  ]);
  const { url, body } = await signedIn({ ...VERTEX, model: "claude-haiku-5-5" }, { files });
  assert.equal(url.pathname, `/v1/${models}/anthropic/models/claude-haiku-5-5:rawPredict`);
  assert.deepEqual([body.anthropic_version, body.model], ["vertex-2023-10-16", undefined]);
});

Deno.test("Azure gets the token of a service principal, or of a managed identity", { ignore }, async () => {
  using folder = project();
  const { cert, key, authority } = await certificateIn(folder);
  const token = { access_token: TOKEN, token_type: "Bearer", expires_in: 7200, expires_on: "32472144000" };
  await using entra = modelServer(({ method, url: { origin } }) => {
    const endpoints = { authorization_endpoint: `${origin}/adfs/authorize`, token_endpoint: `${origin}/adfs/token` };
    return method === "GET" ? { ...endpoints, issuer: `${origin}/adfs`, jwks_uri: origin } : token;
  }, { cert, key });
  // The tenant "adfs" is the one for which the library asks Microsoft nothing about the authority.
  const files = { ".env": `AZURE_TENANT_ID=adfs\nAZURE_CLIENT_ID=app\nAZURE_CLIENT_SECRET=${SECRET}\n` };
  const principal = await signedIn(AZURE, {
    files,
    env: { AZURE_AUTHORITY_HOST: entra.url, NODE_EXTRA_CA_CERTS: authority },
  });
  assert.match(entra.requests.at(-1).text, new RegExp(`cognitiveservices.*client_secret=${SECRET}`));

  await using host = modelServer(() => token);
  const identity = { IDENTITY_ENDPOINT: host.url, IDENTITY_HEADER: "header" };
  const managed = await signedIn(AZURE, { env: { ...identity, AZURE_TOKEN_CREDENTIALS: "ManagedIdentityCredential" } });
  for (const { headers } of [principal, managed]) assert.equal(headers.authorization, `Bearer ${TOKEN}`);
});

Deno.test("without credentials, the run stops before any request and says what to set", { ignore }, async () => {
  const helps = [[BEDROCK, "AWS_PROFILE"], [VERTEX, "GOOGLE_APPLICATION_CREDENTIALS"], [AZURE, "AZURE_OPENAI_API_KEY"]];
  for (const [provider, variable] of helps) {
    const { code, stderr, requests } = await run(provider);
    assert.deepEqual([code, requests.length], [2, 0]);
    assert.match(stderr, new RegExp(`^Cannot sign in to ${provider.type}[^]*\nhelp: .*${variable}`));
  }
});
