import assert from "node:assert/strict";
import { findPrivate, masked } from "../../base/secrets/mask.ts";
import { isSecretName } from "../../base/secrets/names.ts";
import { secretsInVariables } from "../../base/secrets/variable_secrets.ts";
import { loadSuite } from "../../suite/load_suite.ts";
import { project } from "../support/cli.ts";

const VALUE = "Zq81Lm44Xw";

for (const name of ["github_pat", "passcode", "accessToken", "X-Api-Key", "clientSecret", "db_pwd"]) {
  Deno.test(`${name} is a secret as a variable, a field, a text and a promptfoo request's setting`, async () => {
    assert.deepEqual([...secretsInVariables({ [name]: VALUE }, {})], [[name, VALUE]]);
    for (const value of [{ [name]: VALUE }, `send ${name}=${VALUE} now`]) {
      assert.doesNotMatch(JSON.stringify(masked(value, await findPrivate(value))), new RegExp(VALUE));
    }
    const config = { headers: { [name]: VALUE }, body: { [name]: VALUE } };
    using folder = project({
      "promptfooconfig.yaml": { prompts: ["Hi"], providers: [{ id: "http://127.0.0.1:9", config }], tests: [{}] },
    });
    const { targets } = await loadSuite(folder.path("promptfooconfig.yaml"));
    assert.doesNotMatch(JSON.stringify(targets), new RegExp(VALUE));
  });
}

Deno.test("a setting or a word that only resembles a secret's name is none", () => {
  const names = ["max_tokens", "TOKEN_URL", "tokenType", "PATH", "author", "keyboard", "secretary", "passenger"];
  assert.deepEqual(names.filter(isSecretName), []);
  assert.deepEqual([...secretsInVariables({ PWD: "/home/ann/project-2" }, {})], []);
});
